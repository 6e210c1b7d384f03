"""What the search found, and how far it looked, in words."""

from collections.abc import Iterator, Sequence

from alteron.compare.findings import Finding, ProbeFinding, Verdict
from alteron.compare.siblings import could_be_seed
from alteron.errors import count, listing
from alteron.snapshot.search_results import SearchResults
from alteron.task.output import NO_ANSWER

_IGNORES = 0.98  # the share of its answers that a version must keep, to be said to ignore a probe
_SEED = 0.2  # how far beyond its threshold a fall may be, and yet be the doing of a seed or a sample


def describe_probe(row: ProbeFinding) -> str:
    """Return the sentence that says what a probe does to each version, with the counts of held-out examples."""
    lost_new, lost_old = (round(row.n * (1 - (rate or 0))) for rate in (row.rate_new, row.rate_old))
    into = "into errors" if row.turns_to == NO_ANSWER else row.turns_to
    effect = f"turns {lost_new / row.n:.0%} of answers {into}" if into else f"changes {lost_new / row.n:.0%} of answers"
    if (row.rate_old or 0) >= _IGNORES:
        before = "the old version answers them" if row.turns_to == NO_ANSWER else "the old version ignores it"
    else:
        before = f"it changed {lost_old / row.n:.0%} of the old version's"
    why = f" That only warns, since {row.excuse}." if row.excuse else ""
    return f"{row.action} {effect}; {before} ({lost_new:,} and {lost_old:,} of {row.n:,} held-out examples).{why}"


def describe_scope(found: SearchResults) -> str:
    """Return the sentence on how much a search tried, or nothing if none ran."""
    if not found.n_probes:
        return ""
    words = f" and {count(found.n_words, 'word')}" if found.n_words else ""
    tested = f"put {len(found.probes)} to the test" if found.probes else "found none that sets the versions apart"
    return f"The search tried {count(found.n_probes, 'probe')}{words}, and {tested}."


def notes_on_budget(found: SearchResults) -> Iterator[str]:
    """Yield the note that a search's budget did not reach the whole bank, if it did not."""
    if found.n_left_out:
        yield f"The search's budget left out {count(found.n_left_out, 'probe')}. `search` in alteron.yaml sets it."


def on_siblings(verdict: Verdict, found: SearchResults) -> Iterator[str]:
    """Yield the sentence that names the siblings and what they excuse, if they excuse anything."""
    excused = [row for row in verdict.findings if row.status == "warning" and found.spreads.get(row.name)]
    if excused:
        names = listing(dict.fromkeys(f"{row.name} ({found.spreads[row.name]:.3f})" for row in excused), most=4)
        yield f"The baseline's siblings ({listing(found.siblings)}) differ by enough to excuse {names}."


def notes_on_seeds(rows: Sequence[Finding], found: SearchResults, candidate: str) -> Iterator[str]:
    """Yield the note on how to tell a block from the seed's doing, if each is small enough and no sibling has run."""
    blocked = [row for row in rows if row.status == "blocked"]
    could_be = (could_be_seed(row) and -(row.delta or 0) <= row.threshold + _SEED for row in blocked)
    if blocked and all(could_be) and not found.siblings:
        yield (
            f"If {candidate} was retrained, its seed alone could do this. To find out, train the baseline's recipe "
            "under three other seeds, and give those models as --siblings, or as `siblings` in params.yaml."
        )
