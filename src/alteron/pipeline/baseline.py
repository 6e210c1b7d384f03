"""Holding the pipeline's baseline to the one that was accepted."""

from collections import Counter
from collections.abc import Iterator, Sequence
from heapq import nsmallest

from alteron.compare.findings import rate
from alteron.compare.matching import pair_up
from alteron.config.params import PARAMS_FILE, Params
from alteron.config.policy import DEFAULT_PROFILE, Policy
from alteron.corpus.store import Corpus
from alteron.errors import AlteronError, listing
from alteron.models.provenance import ABSENT, changed_in_folder
from alteron.pipeline.gate_changes import describe_gate
from alteron.pipeline.record import Acceptance, AcceptedVersion
from alteron.report.ledger import LedgerEntry
from alteron.run import layout
from alteron.run.baselines import Baselines
from alteron.run.policy import comparison_for, load_policy
from alteron.snapshot.agreement import find_differing
from alteron.snapshot.store import Snapshot, SnapshotManifest
from alteron.storage.hashing import hash_value
from alteron.task.inputs import Texts
from alteron.task.output import NO_ANSWER, Output

_SOURCES, _FOLLOWUPS = 200, 50  # answers kept: of the sources, and of each relation's follow-ups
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
    """Stop unless the baseline and the reference are as they were accepted.

    Return the record, with the answers of any version that it lacked. A pipeline's first baseline counts as accepted.
    """
    known = {entry.version for entry in ledger} | ({record.baseline} if record else set())
    if known and params.baseline not in known:
        raise AlteronError(
            f"{PARAMS_FILE}: the baseline {params.baseline} was never accepted. Set `baseline` back to "
            f"{record.baseline if record else ledger[-1].version}, name {params.baseline} as the `candidate`, and run "
            f"`alteron accept`.{_start_again(ledger)}"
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
    """Yield what the verdict must say first if the baseline may not be what was accepted."""
    version, reads = old.model_version, old.provenance.reads
    if record and version in record.versions:
        return
    if has_ledger or old.recomputed:
        yield f"{layout.ACCEPTED} had no record of {version}, so this run took it as it is now."
    elif shared := [path for path, state in reads.items() if state != ABSENT and path in new.provenance.reads]:
        yield f"{version} was first recorded in this run, so no change to {listing(shared, most=4)} could show."


def record_version(snapshot: Snapshot, corpus: Corpus) -> AcceptedVersion:
    """Return a version's hashes and a sample of its answers, which holds no text."""
    manifest = snapshot.manifest
    sample: dict[str, Output] = {}
    for at, answers in enumerate(_answers(snapshot, corpus)):
        sample |= {key: answers[key] for key in nsmallest(_FOLLOWUPS if at else _SOURCES, answers)}
    return AcceptedVersion(
        fingerprint=manifest.model_fingerprint,
        folder=manifest.provenance.folder,
        reads=manifest.provenance.reads,
        noise=manifest.noise,
        snapshot=hash_value(manifest.files),
        answers={key: f"{'-' if each.score is None else each.score} {each.label}" for key, each in sample.items()},
    )


def ledger_entry(snapshot: Snapshot, corpus: Corpus, policy: Policy) -> LedgerEntry:
    """Return a version's own figures, on every relation of the corpus."""
    manifest, results = snapshot.manifest, snapshot.results
    comparison = comparison_for(manifest.model_version, corpus, policy.model_copy(update={"mr_ids": None}))
    alone = pair_up(results, results, comparison)
    rates = {mr_id: rate(outcomes.counts.passing_old, outcomes.counts.n) for mr_id, outcomes in alone.relations.items()}
    return LedgerEntry(
        version=manifest.model_version,
        accuracy=corpus.task.accuracy((row.output, row.source_label) for row in results.sources),
        pass_rates={mr_id: value for mr_id, value in rates.items() if value is not None},
        model_fingerprint=manifest.model_fingerprint,
        corpus_sha256=manifest.corpus_sha256,
    )


def _answers(snapshot: Snapshot, corpus: Corpus) -> Iterator[dict[str, Output]]:
    """Yield the answers to the sources, then to each relation's follow-ups, by the hash of the input."""

    def key(texts: Texts) -> str:
        return hash_value(texts)[:12]

    results, sources = snapshot.results, corpus.sources
    yield {key(sources[corpus.positions[row.input_id]].texts): row.output for row in results.sources}
    for mr_id, rows in results.pairs.items():
        both = zip(rows, corpus.iter_pairs(mr_id), strict=False)
        yield {key(pair.followup): row.followup_output for row, pair in both}


def _start_again(ledger: Sequence[LedgerEntry]) -> str:
    return "" if ledger else f" If you are still setting the pipeline up, delete {layout.ACCEPTED}."


def _replaced(version: str, ledger: Sequence[LedgerEntry], changed: Sequence[str] = ()) -> AlteronError:
    where = layout.LEDGER if any(entry.version == version for entry in ledger) else layout.ACCEPTED
    which = f": {listing(changed, most=4)} changed" if changed else ""
    return AlteronError(
        f"{layout.model(version)} is not the model that {where} records as {version}{which}. Restore it, and gate the "
        f"new files as a new version. To make it the baseline as it is now, {_ACCEPT_AS_IT_IS}.{_start_again(ledger)}"
    )


def _require_same_files(accepted: AcceptedVersion, manifest: SnapshotManifest, ledger: Sequence[LedgerEntry]) -> None:
    """Weights replaced inside an accepted version's folder would become the baseline without passing any gate."""
    if accepted.fingerprint == manifest.model_fingerprint:
        return
    was, now = accepted.folder, manifest.provenance.folder
    if was is None or now is None:
        raise _replaced(manifest.model_version, ledger)
    if changed := changed_in_folder(was, now):
        raise _replaced(manifest.model_version, ledger, changed)


def _require_same_answers(accepted: AcceptedVersion, snapshot: Snapshot, corpus: Corpus) -> None:
    """A baseline that ran again with a broken helper or library would agree with a candidate that uses it too."""
    manifest, version = snapshot.manifest, snapshot.manifest.model_version
    if hash_value(manifest.files) == accepted.snapshot:
        return
    now = {
        key: each for answers in _answers(snapshot, corpus) for key, each in answers.items() if key in accepted.answers
    }
    both = _under_present_names([(_parse(accepted.answers[key]), each) for key, each in now.items()], corpus)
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


def _parse(answer: str) -> Output:
    score, _, label = answer.partition(" ")
    return Output(label, None if score == "-" else float(score))


def _under_present_names(both: list[tuple[Output, Output]], corpus: Corpus) -> list[tuple[Output, Output]]:
    """Replace each label that the data no longer has with the new one that took its place most often."""
    gone = {was.label for was, _ in both} - {*corpus.manifest.labels, NO_ANSWER}
    moves = Counter((was.label, now.label) for was, now in both if was.label in gone)
    renamed = dict(move for move, _ in reversed(moves.most_common()))
    return [(was._replace(label=renamed.get(was.label, was.label)), now) for was, now in both]


def _require_as_in_ledger(snapshot: Snapshot, corpus: Corpus, ledger: Sequence[LedgerEntry]) -> None:
    """Hold a version whose answers were not recorded to its hash and its figures."""
    manifest = snapshot.manifest
    if not (entry := {each.version: each for each in ledger}.get(manifest.model_version)):
        return
    if entry.model_fingerprint != manifest.model_fingerprint:
        raise _replaced(entry.version, ledger)
    if manifest.recomputed and entry.corpus_sha256 == corpus.sha256:
        now = ledger_entry(snapshot, corpus, load_policy(DEFAULT_PROFILE))
        rates = [(entry.accuracy or 0, now.accuracy or 0)]
        rates += [(was, now.pass_rates.get(mr_id, 0)) for mr_id, was in entry.pass_rates.items()]
        allowed = _OTHER_MACHINE if manifest.noise is None else _BY_CHANCE
        if any(abs(was - found) > allowed for was, found in rates):
            raise AlteronError(
                f"{entry.version} ran again, and no longer has the figures in {layout.LEDGER}. Undo the change to its "
                f"code or libraries, or get the stored snapshot with `dvc pull`. To make it the baseline as it is now, "
                f"{_ACCEPT_AS_IT_IS}."
            )
