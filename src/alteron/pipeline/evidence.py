"""Checking a pipeline's report against the disk. Neither DVC's records nor the report's age are trusted."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from alteron.config.params import PARAMS_FILE, Params, read_params
from alteron.config.policy import CONFIG_FILE, read_config
from alteron.console import say
from alteron.errors import AlteronError
from alteron.models.identity import can_change_unseen, fingerprint, folder_state, hash_environment, named_files
from alteron.models.provenance import Provenance, changed_in_folder
from alteron.models.reads import changed_files
from alteron.models.spec import ModelSpec
from alteron.pipeline.evidence_hashes import SEARCH_SETTINGS, hash_records, hash_snapshots
from alteron.pipeline.lock import PipelineLock, hash_corpus_inputs
from alteron.pipeline.record import read_acceptance
from alteron.pipeline.tracked import trackers
from alteron.relations.registry import PROJECT_FOLDER
from alteron.report.explanation_files import clear_explanation
from alteron.report.signature import hash_policy, hash_policy_of_format_1
from alteron.report.summary import PipelineEvidence, Summary
from alteron.run import layout
from alteron.run.policy import load_policy
from alteron.run.versions import (
    accepted_model,
    candidate_model,
    hash_settings,
    is_at_hand,
    require_hidden_files,
    sibling_models,
)


def confirmed_summary(profile: str) -> Summary:
    """Return the summary of a profile's report. Fail if anything that it rests on has changed on the disk.

    An explanation that was made for another report is deleted from its folder.
    """
    folder = layout.reports(profile)
    summary = Summary.read(folder)
    if change := next(_changes_since(summary, read_params()), None):
        raise AlteronError(
            f"{folder}: this report no longer holds, so there is no verdict. {change} "
            f"Run `dvc repro gate@{profile}`, with --force if DVC finds nothing to do."
        )
    clear_explanation(folder, unless_of=summary.signature)  # DVC's run cache restores reports without running the diff
    return summary


def _changes_since(summary: Summary, params: Params) -> Iterator[str]:
    """Yield a sentence for each thing that has changed, the quickest to check first."""
    evidence = summary.evidence or PipelineEvidence()
    reference = summary.reference_version or summary.baseline_version
    judged = {"baseline": summary.baseline_version, "candidate": summary.candidate_version, "reference": reference}
    for role, version in judged.items():
        if version != getattr(params, role):
            yield f"Its {role} is {version}, and {PARAMS_FILE} names {getattr(params, role)}."
    policy = load_policy(summary.profile)
    hashes = [hash_policy(policy), *([] if summary.evidence else [hash_policy_of_format_1(policy)])]
    if summary.signature["policy"] not in hashes:
        yield f"{CONFIG_FILE} has changed."
    now = hash_records(read_acceptance()) | hash_snapshots(params, summary.profile)
    now[SEARCH_SETTINGS] = hash_settings(policy, sibling_models(params))
    # A clone may lack the snapshots, which are needed only to write a report.
    yield from (f"{name} has changed." for name, was in evidence.hashes.items() if now.get(name, was) != was)

    candidate = candidate_model(params)
    hashes_suffice = summary.evidence is not None and not can_change_unseen(candidate)
    has_snapshot = layout.snapshot(params.candidate, summary.profile).as_posix() in now
    if not (hashes_suffice or has_snapshot):
        yield f"The last run of {params.candidate} did not finish."
    ran = evidence.models.get("candidate", Provenance())
    if searched := evidence.models.get("search"):  # the later run, which may have read more, or written again
        ran = searched.model_copy(
            update={"reads": ran.reads | searched.reads, "left_as": searched.left_as or ran.left_as}
        )
    yield from _candidate_changes(candidate, summary.candidate_fingerprint, ran)
    for role in "baseline", "reference":
        if role in summary.signature:
            provenance = evidence.models.get(role, Provenance())
            yield from _accepted_changes(params, judged[role], summary.signature[role], provenance)
    if not _corpus_is_current(summary.corpus_sha256, params):
        yield f"{layout.SOURCES}, {PROJECT_FOLDER} and {PARAMS_FILE} now give another corpus."


def _has_fingerprint(spec: ModelSpec, judged: str, provenance: Provenance) -> bool:
    """Tell whether the model's fingerprint starts with `judged`, or is the one that its own run left it with."""
    now = fingerprint(spec, provenance.commit or spec.pinned_commit)  # a stored report may not name the commit
    return now.startswith(judged) or now == provenance.left_as


def _candidate_changes(spec: ModelSpec, judged: str, provenance: Provenance) -> Iterator[str]:
    """Yield a sentence for each change to the candidate's files, the other files that it reads, or its packages."""
    if not _has_fingerprint(spec, judged, provenance):
        yield f"{spec.folder}, or a file that its model.yaml names, has changed."
    require_hidden_files(spec.root, provenance.reads)
    for path in changed_files(provenance.reads):
        yield f"{path}, which {spec.version} reads, has changed."
    if provenance.environment not in (None, hash_environment(spec)):
        yield f"The packages with which {spec.version} runs have changed."


def _accepted_changes(params: Params, version: str, judged: str, provenance: Provenance) -> Iterator[str]:
    """Yield a sentence if an accepted version's own folder has changed. One that DVC has not fetched is skipped.

    Nothing outside it counts: the snapshot stands for the code and libraries that it had.
    """
    folder = layout.model(version)
    if not is_at_hand(version):
        return
    if provenance.folder:
        is_same = not changed_in_folder(provenance.folder, folder_state(folder))
    else:
        spec = accepted_model(params, version)
        reaches_out = any(not path.resolve().is_relative_to(folder.resolve()) for path in named_files(spec))
        is_same = reaches_out or can_change_unseen(spec) or _has_fingerprint(spec, judged, provenance)
    if not is_same:
        yield f"{folder} is not the {version} that was accepted. Restore it."


def _corpus_is_current(judged: str, params: Params) -> bool:
    """Tell whether the project's files give the corpus with that hash. If that is not on record, make it and see."""
    if not layout.SOURCES.exists() and trackers(layout.SOURCES):  # DVC has it, and has not fetched it
        return True
    inputs, lock = hash_corpus_inputs(params), PipelineLock.read()
    if lock.corpus_inputs == inputs and lock.corpus_sha256 == judged:
        return True
    from alteron.run.corpus import CorpusMaker

    say(f"{layout.LOCK} does not show that these data give the report's corpus, so it is made again to compare.")
    files = layout.source_files(params.corpus.must_pass)
    with TemporaryDirectory(prefix="alteron-") as folder:
        sha256 = CorpusMaker(files, params.corpus, read_config().slice_columns, Path(folder)).make().sha256
    if sha256 == judged:
        PipelineLock.update(corpus_inputs=inputs, corpus_sha256=sha256)
    return sha256 == judged
