"""`alteron accept` and `alteron history`."""

from typing import Annotated

from typer import Option

from alteron.errors import AlteronError


def accept(
    profile: Annotated[str, Option(help="The gate that the candidate must pass.")] = "pr-fast",
    force: Annotated[bool, Option("--force", help="Accept it although it did not pass. Needs --reason.")] = False,
    reason: Annotated[str | None, Option(help="Kept in the ledger.")] = None,
    name: Annotated[
        str | None,
        Option("--as", metavar="VERSION", help="Keep a copy under this name.", show_default="if a stage writes it"),
    ] = None,
) -> None:
    """Make the pipeline's candidate its baseline, and add it to the ledger."""
    from alteron.pipeline import accept as run

    run.accept(profile, force, reason, name)


def history() -> None:
    """Show accuracy and pass rates across the accepted versions."""
    from alteron.report.ledger import print_history, read_ledger
    from alteron.run.layout import LEDGER

    if not (entries := read_ledger(LEDGER)):
        raise AlteronError(f"No {LEDGER} here, or an empty one. `alteron accept` starts it, in the pipeline's folder.")
    print_history(entries)
