"""Holding the pipeline's baseline and reference to the versions that were accepted."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from heapq import nsmallest

from alteron.compare.findings import rate
from alteron.compare.matching import pair_up
from alteron.config.params import PARAMS_FILE, Params
from alteron.config.policy import DEFAULT_PROFILE, Policy
from alteron.corpus.store import Corpus
from alteron.errors import AlteronError, listing
from alteron.models.labels import LabelMap
from alteron.models.provenance import ABSENT, changed_in_folder
from alteron.pipeline.gate_changes import describe_gate
from alteron.pipeline.record import Acceptance, AcceptedVersion
from alteron.report.ledger import LedgerEntry
from alteron.run import layout
from alteron.run.baselines import Baselines
from alteron.run.policy import comparison_for, load_policy
from alteron.snapshot.agreement import find_differing
from alteron.snapshot.search_store import input_key, read_bank
from alteron.snapshot.store import Snapshot, SnapshotManifest
from alteron.storage.hashing import hash_value
from alteron.task.output import NO_ANSWER, Output

_SOURCES_KEPT, _FOLLOWUPS_KEPT = 200, 50  # answers in the record: to the sources, and to each relation's follow-ups
_PROBES_KEPT = 500  # and to the search's probes
_OTHER_MACHINE = 0.01  # how far another processor or GPU may move a score, or a rate
_BY_CHANCE = 0.05  # and how far a random model's rate may move
_ACCEPT_AS_IT_IS = "name it as the `candidate` and run `alteron accept --force --reason ...`"


def hold_to_acceptance(
    record: Acceptance | None,
    params: Params,
    accepted: Baselines,
    corpus: Corpus,
    ledger: Sequence[LedgerEntry],
    stamp: str,
) -> Acceptance:
    """Fail unless the baseline and the reference are as they were accepted, and return the record to keep.

    That is `record` itself, or a copy under the new `stamp` with the answers of any version that it lacked. Without a
    record, a new one is returned: a pipeline's first baseline counts as accepted. Nothing is saved.
    """
    known = {entry.version for entry in ledger} | ({record.baseline} if record else set())
    if known and params.baseline not in known:
        raise AlteronError(
            f"{PARAMS_FILE}: the baseline {params.baseline} was never accepted. Set `baseline` back to "
            f"{record.baseline if record else ledger[-1].version}, name {params.baseline} as the `candidate`, and run "
            f"`alteron accept`.{_setup_hint(ledger)}"
        )
    versions = dict(record.versions) if record else {}
    for snapshot in filter(None, (accepted.baseline, accepted.reference)):
        name = snapshot.manifest.model_version
        if name in versions:
            _require_same_files(versions[name], snapshot.manifest, ledger)
            _require_same_answers(versions[name], snapshot, corpus)
        else:
            _require_as_in_ledger(snapshot, corpus, ledger)
            versions[name] = record_version(snapshot, corpus)
    if record and versions == record.versions:
        return record
    if record:
        return record.model_copy(update={"versions": versions, "stamp": stamp})
    gate = describe_gate(corpus)
    return Acceptance(baseline=params.baseline, reference=params.reference, stamp=stamp, gate=gate, versions=versions)


def doubts(record: Acceptance | None, old: SnapshotManifest, new: SnapshotManifest, has_ledger: bool) -> Iterator[str]:
    """Yield a warning for the verdict if `record` lacks the baseline, so that a change to it could have gone unseen.

    `old` is the baseline's manifest and `new` the candidate's. A pipeline's very first run gets a warning only if the
    two models read the same files.
    """
    version, reads = old.model_version, old.provenance.reads
    if record and version in record.versions:
        return
    if has_ledger or old.recomputed:
        yield f"{layout.ACCEPTED} had no record of {version}, so this run took it as it is now."
    elif shared := [path for path, state in reads.items() if state != ABSENT and path in new.provenance.reads]:
        yield f"{version} was first recorded in this run, so no change to {listing(shared, most=4)} could show."


def record_version(snapshot: Snapshot, corpus: Corpus) -> AcceptedVersion:
    """Return a version's entry for accepted.json: its hashes, and a sample of its answers that holds no text."""
    manifest = snapshot.manifest
    groups = _answers(snapshot, corpus)
    sample = dict(nsmallest(_SOURCES_KEPT, next(groups).items()))
    for followups in groups:
        sample.update(nsmallest(_FOLLOWUPS_KEPT, followups.items()))
    sample.update(nsmallest(_PROBES_KEPT, read_bank(snapshot).items()))
    return AcceptedVersion(
        fingerprint=manifest.model_fingerprint,
        folder=manifest.provenance.folder,
        reads=manifest.provenance.reads,
        noise=manifest.noise,
        snapshot=hash_value(manifest.files),
        answers={key: _format_answer(output) for key, output in sample.items()},
    )


def ledger_entry(snapshot: Snapshot, corpus: Corpus, policy: Policy) -> LedgerEntry:
    """Return a version's entry for the ledger: its accuracy, and its pass rate on each relation of the corpus."""
    manifest, results = snapshot.manifest, snapshot.results
    comparison = comparison_for(manifest.model_version, corpus, policy.model_copy(update={"mr_ids": None}))
    alone = pair_up(results, results, replace(comparison, firsts=()))  # a ledger's rates are of every source
    rates = {mr_id: rate(outcomes.counts.passing_old, outcomes.counts.n) for mr_id, outcomes in alone.relations.items()}
    return LedgerEntry(
        version=manifest.model_version,
        accuracy=corpus.task.accuracy((row.output, row.source_label) for row in results.sources),
        pass_rates={mr_id: value for mr_id, value in rates.items() if value is not None},
        model_fingerprint=manifest.model_fingerprint,
        corpus_sha256=manifest.corpus_sha256,
    )


def whole_figures(snapshot: Snapshot, corpus: Corpus, policy: Policy, ledger: Sequence[LedgerEntry]) -> LedgerEntry:
    """Return the baseline's figures on the whole corpus: the ledger's last, if those are of this model and corpus."""
    wanted = snapshot.manifest.model_fingerprint, corpus.sha256
    is_on_record = ledger and (ledger[-1].model_fingerprint, ledger[-1].corpus_sha256) == wanted
    return ledger[-1] if is_on_record else ledger_entry(snapshot, corpus, policy)


def _answers(snapshot: Snapshot, corpus: Corpus) -> Iterator[dict[str, Output]]:
    """Yield the answers to the sources, then to each relation's follow-ups, by the hash of the input."""
    results, sources = snapshot.results, corpus.sources
    yield {input_key(sources[corpus.positions[row.input_id]].texts): row.output for row in results.sources}
    for mr_id, rows in results.pairs.items():
        both = zip(rows, corpus.iter_pairs(mr_id), strict=False)
        yield {input_key(pair.followup): row.followup_output for row, pair in both}


def _setup_hint(ledger: Sequence[LedgerEntry]) -> str:
    return "" if ledger else f" If you are still setting the pipeline up, delete {layout.ACCEPTED}."


def _replaced_error(version: str, ledger: Sequence[LedgerEntry], changed: Sequence[str] = ()) -> AlteronError:
    """Return the error for an accepted version whose folder holds another model."""
    where = layout.LEDGER if any(entry.version == version for entry in ledger) else layout.ACCEPTED
    which = f": {listing(changed, most=4)} changed" if changed else ""
    return AlteronError(
        f"{layout.model(version)} is not the model that {where} records as {version}{which}. Restore it, and gate the "
        f"new files as a new version. To make it the baseline as it is now, {_ACCEPT_AS_IT_IS}.{_setup_hint(ledger)}"
    )


def _require_same_files(accepted: AcceptedVersion, manifest: SnapshotManifest, ledger: Sequence[LedgerEntry]) -> None:
    """Fail if the version's fingerprint has changed, unless its own folder is known to be the same.

    Weights replaced inside an accepted version's folder would become the baseline without passing any gate.
    """
    if accepted.fingerprint == manifest.model_fingerprint:
        return
    was, now = accepted.folder, manifest.provenance.folder
    if was is None or now is None:
        raise _replaced_error(manifest.model_version, ledger)
    if changed := changed_in_folder(was, now):
        raise _replaced_error(manifest.model_version, ledger, changed)


def _require_same_answers(accepted: AcceptedVersion, snapshot: Snapshot, corpus: Corpus) -> None:
    """Fail if a version that ran again answers differently, or if its files changed and too few inputs can show that.

    A baseline that ran again with a broken helper or library would agree with a candidate that uses it too.
    """
    manifest, version = snapshot.manifest, snapshot.manifest.model_version
    if hash_value(manifest.files) == accepted.snapshot:
        return
    now: dict[str, Output] = {}
    for answers in *_answers(snapshot, corpus), read_bank(snapshot):
        now |= {key: output for key, output in answers.items() if key in accepted.answers}
    both = _under_present_names([(_parse_answer(accepted.answers[key]), now[key]) for key in now], corpus)
    reads = manifest.provenance.reads
    changed = [path for path, state in accepted.reads.items() if reads.get(path, state) != state]
    if accepted.fingerprint != manifest.model_fingerprint:
        changed.append("its loader or a file that it depends on")
    cause = f"{listing(changed, most=4)} changed" if changed else "A library, a service or the machine may have changed"
    fix = (
        "Undo that, or get the stored snapshot with `dvc pull`, and give the candidate its own copy of what it "
        f"changes. To make {version} the baseline as it is now, {_ACCEPT_AS_IT_IS}."
    )
    if differing := len(find_differing(both, accepted.noise, _OTHER_MACHINE)):
        raise AlteronError(
            f"{version} ran again, and gave {differing:,} of {len(both):,} answers differently than when it was "
            f"accepted, so there is nothing sound to compare with. {cause}. {fix}"
        )
    if changed and 2 * len(both) < len(accepted.answers):
        raise AlteronError(
            f"{version} ran again, but the corpus keeps only {len(both):,} of the {len(accepted.answers):,} inputs "
            f"that would show whether it still answers as when it was accepted. {cause}. {fix}"
        )


def _format_answer(output: Output) -> str:
    return f"{'-' if output.score is None else output.score} {output.label}"


def _parse_answer(answer: str) -> Output:
    score, _, label = answer.partition(" ")
    return Output(label, None if score == "-" else float(score))


def _under_present_names(both: list[tuple[Output, Output]], corpus: Corpus) -> list[tuple[Output, Output]]:
    """Replace each label that the data no longer has with the new one that took its place most often."""
    if not corpus.task.gives_one_class:
        names = LabelMap.of(corpus.manifest.labels, corpus.manifest.renamed, {})
        return [(was._replace(label=corpus.task.renamed(was.label, names.name)), now) for was, now in both]
    gone = {was.label for was, _ in both} - {*corpus.manifest.labels, NO_ANSWER}
    moves = Counter((was.label, now.label) for was, now in both if was.label in gone)
    renamed = dict(move for move, _ in reversed(moves.most_common()))
    return [(was._replace(label=renamed.get(was.label, was.label)), now) for was, now in both]


def _require_as_in_ledger(snapshot: Snapshot, corpus: Corpus, ledger: Sequence[LedgerEntry]) -> None:
    """Fail if a version without recorded answers has another hash or other figures than its latest ledger entry."""
    manifest = snapshot.manifest
    latest = {entry.version: entry for entry in ledger}
    if not (entry := latest.get(manifest.model_version)):
        return
    if entry.model_fingerprint != manifest.model_fingerprint:
        raise _replaced_error(entry.version, ledger)
    if manifest.recomputed and entry.corpus_sha256 == corpus.sha256:
        now = ledger_entry(snapshot, corpus, load_policy(DEFAULT_PROFILE))
        rates = [(entry.accuracy or 0, now.accuracy or 0)]
        rates += [(was, now.pass_rates.get(mr_id, 0)) for mr_id, was in entry.pass_rates.items()]
        allowed = _OTHER_MACHINE if manifest.noise is None else _BY_CHANCE
        if any(abs(before - after) > allowed for before, after in rates):
            raise AlteronError(
                f"{entry.version} ran again, and no longer has the figures in {layout.LEDGER}. Undo the change to its "
                f"code or libraries, or get the stored snapshot with `dvc pull`. To make it the baseline as it is now, "
                f"{_ACCEPT_AS_IT_IS}."
            )
