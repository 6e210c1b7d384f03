"""Running the baseline's siblings on whatever blocked, to see how far a seed alone moves it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from alteron.compare.comparison import Comparison
from alteron.compare.findings import Finding
from alteron.compare.matching import pair_up, with_agreed_labels
from alteron.compare.siblings import could_be_seed, spread
from alteron.compare.verdict import VerdictSample, choose_sample, compare, judge
from alteron.console import say
from alteron.corpus.store import Corpus
from alteron.errors import AlteronError, count, listing
from alteron.models.loading import start_model
from alteron.models.model import Model
from alteron.models.spec import ModelSpec
from alteron.relations.interface import apply_edits
from alteron.run.recording import start_recording
from alteron.search.bench import predict_or_fail
from alteron.snapshot.recorder import Recorder
from alteron.snapshot.results import Results
from alteron.snapshot.search_results import ProbeResult, SearchResults
from alteron.task.metrics import ACCURACY, F1, RANK_CORRELATION
from alteron.task.output import Output

_MOST_APART = 0.05


def measure_spreads(
    found: SearchResults,
    siblings: Sequence[ModelSpec],
    candidate: Model,
    answers: tuple[Results, Results],
    reference: Results | None,
    corpus: Corpus,
    comparison: Comparison,
) -> SearchResults:
    """Return a search's results with the siblings' spread on each finding that blocks. Without a block, none runs.

    `answers` holds the baseline's results and the candidate's. Each sibling is judged as if it were the candidate, on
    the same inputs. Fail if one is the candidate itself, or far from the baseline,
    which would excuse anything.
    """
    if not (siblings and comparison.policy.require_evidence):
        return found
    old, new = answers
    rows = compare(old, new, comparison, reference, found).findings
    blocked = {row.name for row in rows if row.status in ("blocked", "no-verdict") and could_be_seed(row)}
    if not blocked:
        return found
    say(f"Running {count(len(siblings), 'sibling')} on what blocked: {listing(sorted(blocked), most=4)}.")
    sample = choose_sample(pair_up(old, new, comparison), comparison)
    sample = replace(sample, relations={name: each for name, each in sample.relations.items() if name in blocked})
    deltas, agreed = defaultdict(list), with_agreed_labels(old, new, comparison)
    for spec in siblings:
        with start_model(spec, corpus.task) as started:
            recorder = start_recording(started, corpus)
            if recorder.model.fingerprint == candidate.fingerprint:
                raise AlteronError(
                    f"The sibling {spec.version} is the candidate itself. Give models that were trained as the "
                    "baseline was, under other seeds."
                )
            for row in _findings(recorder, old, sample, comparison):
                if row.measure in (ACCURACY, F1, RANK_CORRELATION):
                    _require_alike(spec, row)
                deltas[row.name].append(row.delta or 0)
            for probe in (probe for probe in found.probes if probe.name in blocked):
                deltas[probe.name].append(_delta_under(probe, recorder.model, agreed))
    spreads = {name: spread(deltas[name]) for name in sorted(blocked)}
    return replace(found, siblings=[spec.version for spec in siblings], spreads=spreads)


def _require_alike(sibling: ModelSpec, accuracy: Finding) -> None:
    """Fail if a sibling's accuracy is certainly too far from the baseline's for a seed to be the cause."""
    if max(accuracy.delta_low or 0, -(accuracy.delta_high or 0)) > _MOST_APART:
        raise AlteronError(
            f"The sibling {sibling.version} has the {accuracy.measure} {accuracy.rate_new:.3f}, and the baseline "
            f"{accuracy.rate_old:.3f}, which no seed explains. Check its labels, or leave it out."
        )


def _findings(sibling: Recorder, old: Results, sample: VerdictSample, comparison: Comparison) -> list[Finding]:
    """Run a sibling on a sample, and return its findings against the baseline on the guards and the relations."""
    narrowed = replace(comparison, relations={mr_id: comparison.relations[mr_id] for mr_id in sample.relations})
    return judge(pair_up(old, sibling.record(sample.request), narrowed), sample, narrowed).findings


def _delta_under(probe: ProbeResult, sibling: Model, comparison: Comparison) -> float:
    """Return how much more often a sibling stays right under a probe than the baseline, of what it gets right."""
    if not probe.edit:
        return 0
    task, sources = comparison.task, [comparison.source(row.input_id) for row in probe.answers]
    followups = [apply_edits(source.texts, probe.edit.edits(source.texts)) for source in sources]
    given = predict_or_fail(sibling, [each.texts for each in sources] + [each.texts for each in followups])
    changes = []
    for source, followup, row in zip(sources, followups, probe.answers, strict=True):
        own, old = given[source.texts], Output(row.source_label_old, None)
        if task.is_matched(source.label, old, own):
            kept = task.keeps(own, task.in_source(given[followup.texts], followup.edits), old, source.label)
            changes.append(kept - row.kept(task, source.label)[0])
    return sum(changes) / max(1, len(changes))
