"""A finding and a function as lines of plain text, for every format to escape in its own way."""

from alteron.pr.reports.summary import FunctionRow, PrFinding
from alteron.report.wording.highlight import visible

PAGE = "report.html"
COLUMNS = "Function", "Lines reached", "Tests", "Result"
_LINE, _VALUE = 200, 320  # characters


def code_lines(finding: PrFinding, most: int) -> list[str]:
    """Return the last `most` lines of a finding's test, which end with the call and what was looked at.

    Blank lines are dropped, long ones are cut, and "..." comes first if any were left out.
    """
    lines = [line for line in finding.code.splitlines() if line.strip()]
    if finding.expression not in ("", "result"):
        lines.append(finding.expression)
    shown = [visible(line, _LINE) for line in lines[-most:]]
    return ["...", *shown] if len(lines) > most else shown


def outcome_lines(finding: PrFinding) -> list[tuple[str, str]]:
    """Return ("base", what the test gave there) and the same for the head, each cut to a printable line."""
    return [("base", visible(finding.before, _VALUE)), ("head", visible(finding.after, _VALUE))]


def cells(row: FunctionRow) -> list[str]:
    """Return a function's cell for each of `COLUMNS`. Its name is marked if it was added or removed."""
    name = visible(row.name, 60) + ("" if row.status == "changed" else f" ({row.status})")
    return [name, f"{row.n_lines - len(row.unreached)} of {row.n_lines}", f"{row.n_tests:,}", row.result]


def unreached(rows: list[FunctionRow]) -> list[str]:
    """Return "file:3,7" for each function with changed lines that no test ran, unless it was removed."""
    kept = (row for row in rows if row.unreached and row.status != "removed")
    return [f"{row.file}:{','.join(map(str, row.unreached))}" for row in kept]
