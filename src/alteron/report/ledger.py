"""The ledger: a line of JSON for each accepted version, oldest first."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from alteron.compare.findings import Decision
from alteron.console import Terminal, new_table, plain
from alteron.errors import AlteronError
from alteron.report.wording.overview import figure
from alteron.storage.folders import replace_file

_VERSIONS_A_TABLE = 5


class LedgerEntry(BaseModel):
    """One accepted version: what it replaced, why it was accepted, and its accuracy and pass rates."""

    model_config = ConfigDict(frozen=True)

    version: str
    replaces: str | None = None
    """None for the baseline from which the ledger started."""
    profile: str | None = None
    verdict: Decision | None = None
    forced: bool = False
    reason: str | None = None
    intended: list[str] = []
    accuracy: float | None
    pass_rates: dict[str, float]
    """On the whole corpus, over the sources that this version gets right."""
    model_fingerprint: str
    corpus_sha256: str
    format_version: Literal[1] = 1


def read_ledger(path: Path) -> list[LedgerEntry]:
    """Return the ledger's entries, oldest first, or none if there is no file. Fail on a line that is no entry."""
    entries = []
    for number, line in enumerate(_lines(path), 1):
        try:
            if line.strip():
                entries.append(LedgerEntry.model_validate_json(line))
        except ValidationError as error:
            problem = error.errors()[0]
            fix = "Upgrade Alteron." if problem["loc"] == ("format_version",) else "Restore the line from git."
            cause = " ".join([*map(str, problem["loc"]), problem["msg"]])
            raise AlteronError(f"{path}, line {number}: not a ledger entry ({cause}). {fix}") from error
    return entries


def append_to_ledger(path: Path, entries: Sequence[LedgerEntry]) -> None:
    """Add a line for each entry to the end of the ledger, which is made if absent and replaced in one step."""
    added = [entry.model_dump_json().encode() for entry in entries]
    replace_file(path, b"\n".join([*_lines(path), *added, b""]))


def _lines(path: Path) -> list[bytes]:
    return path.read_bytes().splitlines() if path.exists() else []


def print_history(entries: Sequence[LedgerEntry]) -> None:
    """Print the accepted versions' accuracy and pass rates, five versions to a table, and then remarks on them.

    The remarks give intended changes, reasons for accepting, and any change of corpus from one version to the next.
    """
    console = Terminal(highlight=False)
    for start in range(0, len(entries), _VERSIONS_A_TABLE):
        shown = entries[start : start + _VERSIONS_A_TABLE]
        table = new_table()
        table.add_column("Version", overflow="fold")
        for entry in shown:
            table.add_column(plain(entry.version), justify="right", overflow="fold")
        table.add_row("accuracy", *(figure(entry.accuracy) for entry in shown), end_section=True)
        for mr_id in dict.fromkeys(mr_id for entry in shown for mr_id in entry.pass_rates):
            table.add_row(plain(mr_id), *(figure(entry.pass_rates.get(mr_id)) for entry in shown))
        console.table(table)
        console.line()
    for before, entry in zip([None, *entries], entries, strict=False):
        remarks = [f"intended: {reason}" for reason in entry.intended]
        if entry.reason:
            remarks.append(f"{'forced' if entry.forced else 'reason'}: {entry.reason}")
        if before and before.corpus_sha256 != entry.corpus_sha256:
            remarks.append("measured on another corpus than the version before it")
        for remark in remarks:
            console.print(plain(f"{entry.version}: {remark}"), soft_wrap=True)
