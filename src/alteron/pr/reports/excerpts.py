"""A finding and a function as lines of plain text, for every format to escape in its own way."""

from alteron.pr.reports.summary import Finding, Function
from alteron.report.wording.highlight import visible

PAGE = "report.html"
COLUMNS = "Function", "Lines reached", "Tests", "Result"
_LINE, _VALUE = 200, 320  # characters


def code_lines(finding: Finding, most: int) -> list[str]:
    """The end of the test, which is where the call is, and then what was looked at."""
    lines = [line for line in finding.code.splitlines() if line.strip()]
    lines += [finding.expression] * (finding.expression not in ("", "result"))
    return [*["..."] * (len(lines) > most), *(visible(line, _LINE) for line in lines[-most:])]


def outcome_lines(finding: Finding) -> list[tuple[str, str]]:
    return [("base", visible(finding.before, _VALUE)), ("head", visible(finding.after, _VALUE))]


def cells(row: Function) -> list[str]:
    name = visible(row.name, 60) + f" ({row.status})" * (row.status != "changed")
    return [name, f"{row.n_lines - len(row.unreached)} of {row.n_lines}", f"{row.n_tests:,}", row.result]


def unreached(rows: list[Function]) -> list[str]:
    return [
        f"{row.file}:{','.join(map(str, row.unreached))}" for row in rows if row.unreached and row.status != "removed"
    ]
