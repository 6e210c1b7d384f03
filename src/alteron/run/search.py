"""Running the search with whatever is at hand: both models, the candidate alone, or only their snapshots."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace

from alteron.compare.comparison import Comparison
from alteron.config.policy import Policy
from alteron.console import say
from alteron.corpus.store import Corpus
from alteron.errors import AlteronError, count
from alteron.models.loading import PendingModel, start_model
from alteron.models.model import Model
from alteron.models.reads import changed_files
from alteron.models.spec import ModelSpec
from alteron.run.baselines import Baselines
from alteron.run.policy import comparison_for
from alteron.run.recording import as_judged, start_recording
from alteron.run.siblings import measure_spreads
from alteron.run.versions import OtherModels, hash_settings
from alteron.search.bench import QueriedModel, predict_or_fail
from alteron.search.find import bank_inputs, choose_budget, is_paid, search
from alteron.snapshot.agreement import find_differing
from alteron.snapshot.recorder import Recorder
from alteron.snapshot.results import Results
from alteron.snapshot.search_results import SearchResults
from alteron.snapshot.search_store import SearchRecord, hash_baseline, hash_manifest, input_key, read_bank, search_in
from alteron.snapshot.store import Snapshot
from alteron.storage.hashing import hash_value
from alteron.task.inputs import Texts
from alteron.task.output import Output

_RECHECKED = 24  # sources
_OF_BANK = 7  # one in so many of the bank's answers is asked again, of a baseline whose files have changed
_OTHER_MACHINE = 0.01  # how far another processor may move a score


def search_both(old: Recorder, new: Recorder, comparison: Comparison, siblings: Sequence[ModelSpec]) -> SearchRecord:
    """Search two loaded models that have answered enough of the corpus, and hold any block against the siblings."""
    corpus, answers, local = new.corpus, (old.results, new.results), old.model.local
    found = SearchResults()
    if comparison.policy.searches:
        found = _search(QueriedModel(old.model), QueriedModel(new.model), answers, corpus, comparison)
    return SearchRecord(
        baseline=hash_value([old.model.fingerprint, local.packages_sha256 if local else None]),
        settings=hash_settings(comparison.policy, siblings),
        had_baseline=True,
        results=measure_spreads(found, siblings, new.model, answers, None, corpus, comparison),
    )


def search_against(
    accepted: Baselines, new: Model, results: Results, corpus: Corpus, comparison: Comparison, others: OtherModels
) -> SearchRecord:
    """Search a loaded candidate against a stored baseline, and hold any block against the siblings.

    `results` holds the candidate's answers on the corpus. The baseline's model is asked only what its snapshot lacks.
    """
    stored, found = accepted.baseline, SearchResults()
    answers = stored.results, results
    if comparison.policy.searches:
        with ExitStack() as stack:
            old, why_not = QueriedModel(None, read_bank(stored)), "was not at hand"
            try:
                if others.baseline:
                    model = resume(stack.enter_context(start_model(others.baseline, corpus.task)), corpus, stored)
                    _require_as_stored(model, stored, old.stored, corpus)
                    old.model = model
            except AlteronError as error:
                if others.needs_baseline:
                    raise
                say(str(error), "yellow")
                why_not = "no longer runs as it did for its snapshot"
            found = _search(old, QueriedModel(new), answers, corpus, comparison)
        if not (old.model or found.limit):
            found = replace(found, limit=_without_model(stored.manifest.model_version, why_not, found))
    reference = accepted.reference.results if accepted.reference else None
    return SearchRecord(
        baseline=hash_baseline(stored),
        settings=hash_settings(comparison.policy, others.siblings),
        had_baseline=others.baseline is not None,
        results=measure_spreads(found, others.siblings, new, answers, reference, corpus, comparison),
    )


def search_candidate(
    spec: ModelSpec, snapshot: Snapshot, accepted: Baselines, corpus: Corpus, policy: Policy, others: OtherModels
) -> SearchRecord:
    """Load a snapshot's candidate again, and search it against a stored baseline. Fail if its files have changed."""
    manifest, candidate = snapshot.manifest, hash_manifest(snapshot.folder)
    if not (policy.searches or others.siblings):
        settings, baseline = hash_settings(policy, ()), hash_baseline(accepted.baseline)
        return SearchRecord(
            baseline=baseline, settings=settings, had_baseline=True, results=SearchResults(), candidate=candidate
        )
    with start_model(spec, corpus.task) as started:
        model = resume(started, corpus, snapshot)
        if model.fingerprint not in (manifest.model_fingerprint, manifest.provenance.left_as):
            raise AlteronError(f"{spec.version} has changed since {snapshot.folder} was taken. Take that again.")
        comparison = comparison_for(spec.version, corpus, policy)
        record = search_against(accepted, model, snapshot.results, corpus, comparison, others)
        return record.model_copy(update={"candidate": candidate, "provenance": model.finish()})


def search_of_snapshots(old: Snapshot, new: Snapshot, corpus: Corpus, policy: Policy) -> SearchResults:
    """Return the search that a candidate's snapshot holds for this baseline, or else search their stored answers."""
    record = search_in(new)
    found = record.results if record and record.baseline == hash_baseline(old) else SearchResults()
    if not policy.searches:
        return SearchResults(siblings=found.siblings, spreads=found.spreads)
    if found.budget:
        return found
    versions = QueriedModel(None, read_bank(old)), QueriedModel(None, read_bank(new))
    if not all(version.stored for version in versions):
        return replace(
            found, limit="No search ran: it takes two whole snapshots with the probes' answers, or the models."
        )
    comparison = comparison_for(new.manifest.model_version, corpus, policy)
    found = _search(*versions, (old.results, new.results), corpus, comparison)
    return replace(found, limit=found.limit or "The search had only snapshots, so it tried no words.")


def resume(started: PendingModel, corpus: Corpus, snapshot: Snapshot) -> Model:
    """Return a model that has a snapshot, ready to be asked more. One that may cost money is not probed again."""
    model = started(corpus)
    return start_recording(lambda _: model, corpus).model if model.local else as_judged(model, snapshot)


def _search(
    old: QueriedModel, new: QueriedModel, answers: tuple[Results, Results], corpus: Corpus, comparison: Comparison
) -> SearchResults:
    """Search, unless a version is a file of answers. Say first how many calls it may cost."""
    budget = choose_budget(comparison.policy, is_paid(old, new))
    for model in filter(None, (old.model, new.model)):
        if model.spec.options.predictions:
            limit = f"No search ran: {model.spec.version} is a file of answers, which cannot be asked about new inputs."
            return SearchResults(budget=budget, limit=limit)
    if not (old.model or old.stored):
        return SearchResults(budget=budget)
    if is_paid(old, new):
        say(f"The search will send up to {count(budget, 'more input')}. `search` in alteron.yaml sets that.")
    return search(old, new, answers, comparison, corpus.manifest.language)


def _without_model(version: str, why: str, found: SearchResults) -> str:
    """Return the sentence on what a search could not do without the baseline's model."""
    if found.n_probes:
        return f"The model {version} {why}, so the search tried its fixed probes and no words."
    return f"No search ran: the model {version} {why}, and its snapshot holds no answers to the probes."


def _require_as_stored(model: Model, snapshot: Snapshot, bank: Mapping[str, Output], corpus: Corpus) -> None:
    """Fail if a model answers otherwise than in its snapshot.

    A baseline that shares a broken helper with the candidate would agree with it on every probe. So if anything that
    it rests on has changed, it is asked a part of the bank again too.
    """
    if model.spec.options.predictions:
        return
    manifest = snapshot.manifest
    stored = {
        corpus.sources[corpus.positions[row.input_id]].texts: row.output
        for row in snapshot.results.sources[:_RECHECKED]
    }
    if bank and _may_have_changed(model, snapshot):
        stored |= dict(_some_of_bank(bank, corpus))
    now = predict_or_fail(model, list(stored))
    both = [(was, now[texts]) for texts, was in stored.items()]
    if differing := find_differing(both, manifest.noise, _OTHER_MACHINE, slack=0.05 + 6 / len(both)):
        raise AlteronError(
            f"The model given as the baseline is not the {manifest.model_version} of {snapshot.folder}: it answers "
            f"{len(differing):,} of {len(both):,} inputs differently. Give the one from which that snapshot was taken."
        )


def _may_have_changed(model: Model, snapshot: Snapshot) -> bool:
    """Tell whether a model's files, the other files that it read, or its packages differ from its snapshot's."""
    manifest, provenance = snapshot.manifest, snapshot.manifest.provenance
    return (
        model.fingerprint not in (manifest.model_fingerprint, provenance.left_as)
        or bool(changed_files(provenance.reads))
        or (model.local is not None and model.local.packages_sha256 != provenance.environment)
    )


def _some_of_bank(bank: Mapping[str, Output], corpus: Corpus) -> Iterator[tuple[Texts, Output]]:
    for texts in bank_inputs(corpus)[::_OF_BANK]:
        if answer := bank.get(input_key(texts)):
            yield texts, answer
