"""From findings and the lines reached to a verdict, with its reason in a sentence."""

from collections.abc import Iterator, Sequence

from alteron.errors import count, listing
from alteron.pr.change.impact import Impact
from alteron.pr.change.signals import Signal
from alteron.pr.judge.findings import Findings
from alteron.pr.oracles import Oracles
from alteron.pr.reach import LineReach
from alteron.pr.reports.summary import FunctionRow, PrVerdict
from alteron.pr.surface import Surface


def function_rows(
    impact: Impact, oracles: Oracles, reach: LineReach, signals: Sequence[Signal], findings: Findings
) -> list[FunctionRow]:
    """Return the report's row for each changed function: those with a regression first, and then by risk."""
    rows = []
    for oracle in oracles.ranked:
        if changed := impact.functions.get(oracle.origin):
            lines = set(reach.of_function[oracle.origin])
            results = {  # the first that holds is the function's
                "regression": any(each.origin == oracle.origin for each in findings.regressions),
                "intended": any(each.origin == oracle.origin for each in findings.intended),
                "not compared": not impact.must_be_reached(changed),
                "same": bool(lines & reach.reached),
                "unreached": True,
            }
            row = {
                "name": oracle.name,
                "file": changed.latest.path,
                "status": changed.status,
                "n_lines": sum(side == changed.counted_side for side, *_ in lines),
                "unreached": [line for *_, line in reach.missed(changed)],
                "n_tests": max((each.tests for each in oracle.entries), default=0),
                "signals": [each.detail for each in signals if each.origin == oracle.origin],
                "result": next(name for name, holds in results.items() if holds),
            }
            rows.append(FunctionRow.model_validate(row))
    return sorted(rows, key=lambda row: row.result != "regression")


def decide(
    findings: Findings, rows: Sequence[FunctionRow], n_tests: int, obstacle: str | None
) -> tuple[PrVerdict, str]:
    """Return the verdict and the sentence that gives its reason.

    A regression comes first. Then it is inconclusive if there is an `obstacle`, which is why part of the change could
    not be run, or an unconfirmed finding, or if no function that can be compared was reached. Otherwise it is clean.
    """
    if findings.regressions:
        return (
            "regression",
            f"Regression: {listing(dict.fromkeys(each.title for each in findings.regressions), most=3)}.",
        )
    if obstacle:
        return "inconclusive", f"No verdict: {obstacle}"
    if findings.unconfirmed:
        return "inconclusive", f"No verdict: {findings.unconfirmed[0].title}, but no reproducer confirms it."
    compared = [row for row in rows if row.result != "not compared"]
    missed = [row.name for row in compared if row.result == "unreached"]
    if compared and len(missed) == len(compared):
        names = listing(missed, most=4)
        return "inconclusive", f"No verdict: no test reached the changed code of {names}. Add one that does."
    what = f"in {count(n_tests, 'test')} of {count(len(compared) - len(missed), 'changed function')}"
    reason = f"Clean: no unintended difference {what if compared else 'in what the changed modules offer'}."
    if findings.intended:
        reason += f" Intended: {listing(dict.fromkeys(each.title for each in findings.intended), most=2)}."
    if missed:
        reason += f" Never reached: {listing(missed, most=3)}."
    if findings.flaky:
        reason += f" Flaky: {listing(dict.fromkeys(each.function for each in findings.flaky), most=3)}."
    return "clean", reason


def missing_libraries(surface: Surface) -> Iterator[str]:
    """Yield a reason for each module that fails to import on the head alone, for want of an outside library.

    That is the set-up's failure, and the head cannot be judged.
    """
    own = {name.partition(".")[0] for tree in surface.impact.trees.values() for name in tree.modules}
    for trial in surface.imports:
        missing = trial.head.error.missing if trial.head.error else None
        if missing and trial.base.succeeded and missing.partition(".")[0] not in own:
            yield f"the head imports {missing}, which is not installed. Declare it, or use --python."


def not_loaded(surface: Surface) -> Iterator[str]:
    """Yield a reason for each changed module that cannot be imported on the head, or cannot be parsed."""
    impact = surface.impact
    for trial in surface.imports:
        name, head = trial.program.module, trial.head
        if impact.trees["head"].modules.get(name, "") in impact.modules and not head.succeeded:
            cause = head.error or head.ended or "it does not end"
            yield f"{name} cannot be imported ({cause}). Correct that, or give --python an environment in which it can."
    for path in impact.unreadable:
        yield f"{path} is not Python that Alteron's own interpreter reads. Correct it, or run Alteron on a newer one."
