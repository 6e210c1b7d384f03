"""What a short report says: the rows of its table, and the remarks under it."""

from collections.abc import Iterator, Sequence

from alteron.compare.changes.changed_pair import ChangedPair
from alteron.compare.findings import Finding, RelationFinding
from alteron.errors import listing
from alteron.report.summary import Summary
from alteron.report.wording.examples import worst_first
from alteron.report.wording.privacy import NOT_SHOWN
from alteron.report.wording.search import describe_probe
from alteron.report.wording.sentence import NOTABLE
from alteron.task.metrics import CLASS_SHARE, HEADLINES, MISSING_CLASS, NEGATIVE_FLIPS, OF_EACH_CLASS

COLUMNS = ("n", "Old", "New", "Delta", "Interval")

_MOST_CLASSES = 6
_MOST_UNFOLDED = 12


def figure(value: float | None, form: str = ".3f") -> str:
    """Return a number as text, to three decimal places unless `form` says otherwise, or "-" for None."""
    return "-" if value is None else format(value, form)


def figures(row: Finding) -> list[str]:
    """Return a finding's cells under COLUMNS: sample size, old and new rate, delta and interval, with "-" for none."""
    flips = row.measure == NEGATIVE_FLIPS  # its rates would only repeat the delta
    rates = ["-", "-"] if flips else [figure(row.rate_old), figure(row.rate_new)]
    interval = "-"
    if row.delta_low is not None:
        # Three places show which side of the threshold a limit is on; without leading zeros they fit 80 columns.
        interval = f"{row.delta_low:+z.3f}..{row.delta_high:+z.3f}".replace("+0", "+").replace("-0", "-")
    return [str(row.n), *rates, figure(row.delta, "+.3f"), interval]


def result(row: Finding) -> str:
    """Return a finding's status, with " (cap)" if its relation stopped at the limit on its sample's size."""
    return row.shown_status + (" (cap)" if isinstance(row, RelationFinding) and row.stopped == "cap" else "")


def outcome(summary: Summary) -> str:
    """Return the verdict in a word or three."""
    if summary.first_screen.has_doubts:
        return "Passed, with doubts"
    return {"passed": "Passed", "blocked": "Blocked", "inconclusive": "No verdict"}[summary.verdict]


def opening_lists(summary: Summary) -> list[tuple[str, Sequence[str]]]:
    """Return the opening's lists of sentences, each with its heading. The first needs none."""
    lists = [each for each in (summary.first_screen.grounds, summary.first_screen.asides) if each]
    return list(zip(("", "Also:"), lists, strict=False))


def shown_examples(summary: Summary) -> list[ChangedPair]:
    """Return the summary's broken examples, unless their texts are withheld."""
    return [change for change in summary.examples if change.source_text != NOT_SHOWN]


def title(summary: Summary) -> str:
    """Return a line that names the two versions and the profile, and says so if only the threshold was applied."""
    rule = "" if summary.require_evidence else ", by the threshold alone and with no guards"
    return f"{summary.baseline_version} (old) against {summary.candidate_version} (new), {summary.profile}{rule}"


def shown_guards(summary: Summary) -> list[Finding]:
    """Return the guards for a short table: all the overall ones, then the six worst on a class that fell."""
    on_class = (*OF_EACH_CLASS, MISSING_CLASS, CLASS_SHARE)
    classes = worst_first(row for row in summary.guards if row.measure in on_class and row.stands_out)
    return [*(row for row in summary.guards if row.measure not in on_class), *classes[:_MOST_CLASSES]]


def shown_probes(summary: Summary) -> list[Finding]:
    """Return the search's findings that fell by more than the threshold, the worst first."""
    return worst_first(row for row in summary.search if row.flagged)


def fold_relations(summary: Summary) -> tuple[Sequence[Finding], Sequence[Finding]]:
    """Return the relations to show in a table, and those to fold away. With 12 or fewer, none is folded.

    Otherwise both lists have the worst first, and a relation is folded if it is not hard-fail, and has no warning,
    fairness alert or intended fall.
    """
    if len(summary.relations) <= _MOST_UNFOLDED:
        return summary.relations, []
    alerted = {row.measure for row in summary.fairness}
    shown: list[Finding] = []
    folded: list[Finding] = []
    for row in worst_first(summary.relations):
        if row.severity == "hard-fail" or row.status in (*NOTABLE, "intended") or row.measure in alerted:
            shown.append(row)
        else:
            folded.append(row)
    return shown, folded


def classes_moved_more(summary: Summary) -> bool:
    """Tell whether some class fell further than any relation or probe, of those that fell past their thresholds."""
    classes = [row for row in summary.guards if row.stands_out and row.subset and row.measure not in HEADLINES]
    edits = [row for row in (*summary.relations, *summary.search) if row.flagged]
    return any(worst is row for worst in worst_first([*classes, *edits])[:1] for row in classes)


def count_results(rows: Sequence[Finding]) -> str:
    """Return how many of the findings have each status, as in "9 passed, 2 undecided"."""
    statuses = [row.shown_status for row in rows]
    return listing(f"{statuses.count(status)} {status}" for status in sorted(set(statuses)))


def remarks(summary: Summary) -> Iterator[str]:
    """Yield the sentences under the tables: figures, the search's findings, and groups, slices and drift that fell."""
    drift = [row for row in summary.drift if row.status in NOTABLE]
    falls = {
        "Groups that fell": summary.fairness,
        "Slices that fell": summary.slices,
        f"Drift from {summary.reference_version}": drift,
    }
    yield from summary.figures
    opening = summary.first_screen
    found = (describe_probe(row) for row in summary.search if row.status in NOTABLE)
    yield from (sentence for sentence in found if sentence not in (*opening.grounds, *opening.asides))
    for heading, rows in falls.items():
        if rows:
            yield f"{heading}: {listing((f'{row.name} {row.delta:+.3f}' for row in worst_first(rows)), most=3)}."
    if drift:
        yield "If that drift was accepted on purpose, move the reference up to the version that brought it."
    if summary.search_scope:
        yield summary.search_scope
