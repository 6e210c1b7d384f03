"""`alteron accept`: making the pipeline's candidate its baseline."""

import shlex
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from alteron.config.params import PARAMS_FILE, Params, read_params, with_versions
from alteron.config.policy import Policy, read_config
from alteron.console import say
from alteron.corpus.store import Corpus, read_corpus
from alteron.errors import AlteronError, unknown
from alteron.models.cluster.executor import open_executor
from alteron.models.loading import start_model
from alteron.pipeline.baseline import ledger_entry, record_version
from alteron.pipeline.evidence import confirmed_summary
from alteron.pipeline.gate_changes import describe_gate
from alteron.pipeline.handover import Handover, accepted_copy, copy_model, plan_handover
from alteron.pipeline.record import Acceptance, read_acceptance
from alteron.pipeline.tracked import dvc
from alteron.report.ledger import LedgerEntry, append_to_ledger, read_ledger
from alteron.report.metrics import metrics_of_baseline, write_metrics
from alteron.report.summary import Summary
from alteron.run import layout
from alteron.run.policy import any_profile_searches, comparison_for, load_policy
from alteron.run.recording import start_recording
from alteron.run.snapshot import save_snapshot
from alteron.run.versions import candidate_model
from alteron.snapshot.agreement import count_changes
from alteron.snapshot.recorder import Recorder
from alteron.snapshot.store import Snapshot, read_snapshot
from alteron.snapshot.writing import require_room
from alteron.storage.folders import replace_file

_RECHECKED = 100  # sources of each relation that are asked again, past the cache
_ACCEPT_AGAIN = "To accept it again, with today's code, policy and data, add --force and a --reason."


def accept(profile: str, force: bool, reason: str | None, name: str | None = None) -> None:
    """Gate the candidate, run it on the whole corpus, and make it the baseline, under `name` if one is given.

    This updates params.yaml, accepted.json, the ledger and dvc.lock. The baseline stays as it is until the profile's
    gate has passed and the full snapshot agrees with the gated one. `force` accepts a candidate that did not pass or
    could not be gated, and needs a `reason`.
    """
    if force and not (reason and reason.strip()):
        raise AlteronError("--force needs a --reason, which the ledger keeps.")
    if not layout.PIPELINE.exists():
        raise AlteronError("No dvc.yaml here. Run `alteron accept` in the pipeline's folder.")
    if profile not in (profiles := read_config().profiles):
        raise AlteronError(f"alteron.yaml: {unknown('profile', profile, profiles)} Each must be under `profiles`.")
    params, ledger = read_params(), read_ledger(layout.LEDGER)
    is_same_python = params.baseline_python == params.candidate_python
    if params.candidate == params.baseline and is_same_python and not force:
        raise AlteronError(
            f"{params.candidate} is the baseline already. Name a new `candidate` in {PARAMS_FILE}. {_ACCEPT_AGAIN}"
        )
    handover = plan_handover(params, name, [entry.version for entry in ledger])
    version, new_params = handover.accepted, with_versions(handover.accepted, handover.next_candidate)

    summary = _run_gate(profile, force)
    is_unchanged = summary and summary.baseline_fingerprint == summary.candidate_fingerprint and is_same_python
    if is_unchanged and version != handover.next_candidate and not force:
        raise AlteronError(f"{params.candidate} has the files of the baseline, {params.baseline}. {_ACCEPT_AGAIN}")
    corpus, policy = read_corpus(layout.CORPUS), load_policy(profile)
    with accepted_copy(params.candidate, version):
        snapshot = _take_snapshot(params, version, corpus, profile if summary else None)
    entry = ledger_entry(snapshot, corpus, policy).model_copy(
        update={
            "replaces": params.baseline,
            "profile": profile,
            "verdict": summary.verdict if summary else None,
            "forced": not summary or summary.exit_code != 0,
            "reason": reason,
            "intended": [change.reason for change in comparison_for(params.candidate, corpus, policy).intended],
        }
    )
    if ledger[-1:] != [entry]:  # it is there already if an earlier attempt was cut short just below
        opening = [] if ledger else _opening_entries(params, corpus, policy)
        append_to_ledger(layout.LEDGER, [*opening, entry])
    replace_file(PARAMS_FILE, new_params)
    _save_acceptance(snapshot, corpus, outgoing=params.baseline)
    if summary:  # so that `dvc metrics diff` shows the next candidate's change from this version
        write_metrics(layout.reports(profile), metrics_of_baseline(entry))
    _store(handover, profile)
    kept = f"Accepted {params.candidate} as the baseline{'' if version == params.candidate else f', {version}'}."
    moved = f" The candidate is now {handover.next_candidate}." if handover.stage else ""
    say(f"{kept}{moved} Commit what `git status` lists, and run `dvc push`.")


def _take_snapshot(params: Params, version: str, corpus: Corpus, gated_by: str | None) -> Snapshot:
    """Run the accepted version on the whole corpus. Fail unless it answers as it did for the profile that gated it."""
    folder, source = layout.snapshot(version), layout.model(params.candidate)
    require_room(folder, corpus)
    spec = candidate_model(params.model_copy(update={"candidate": version}))
    with open_executor() as cluster, start_model(spec.on(cluster), corpus.task) as started:
        recorder = start_recording(started, corpus)
        recorder.record_all()
        if gated_by:
            _require_agreement(read_snapshot(layout.snapshot(params.candidate, gated_by), corpus), recorder)
        if version != params.candidate and any(Path(path).is_relative_to(source) for path in recorder.model.reads()):
            raise AlteronError(
                f"The copy of {source} still reads files there, so the next training would change it. Nothing was "
                "accepted. Have its loader take the argument `model_dir`, and read from that."
            )
        save_snapshot(recorder, folder, with_bank=any_profile_searches())
    return read_snapshot(folder, corpus)


def _store(handover: Handover, profile: str) -> None:
    """Give DVC the accepted model and its snapshot. A candidate that has moved on starts as a copy, and is gated."""
    commands = [["commit", "--force", "--quiet", f"snapshot@{handover.accepted}"]]
    if handover.to_track:
        commands.insert(0, ["add", "--quiet", *map(str, handover.to_track)])
    if handover.stage:  # otherwise its outputs would be unknown to DVC, and `dvc checkout` would fail
        copy_model(handover.accepted, handover.next_candidate)
        commands += [["commit", "--force", "--quiet", handover.stage], ["repro", "--quiet", f"diff@{profile}"]]
    for at, command in enumerate(commands):
        if not _dvc_succeeds(*command):
            rest = " && ".join(shlex.join(["dvc", *each]).replace(" --quiet", "") for each in commands[at:])
            raise AlteronError(f"{handover.accepted} is accepted, but DVC did not store it all. Run: {rest}")


def _save_acceptance(snapshot: Snapshot, corpus: Corpus, outgoing: str) -> None:
    """Write accepted.json for the new baseline. The outgoing one's answers stay, in case it becomes the reference."""
    params, earlier = read_params(), read_acceptance()
    recorded = earlier.versions if earlier else {}
    versions = {name: each for name, each in recorded.items() if name in (outgoing, params.reference)}
    versions[params.baseline] = record_version(snapshot, corpus)
    gate = describe_gate(corpus)
    Acceptance(
        baseline=params.baseline, reference=params.reference, stamp=uuid4().hex, gate=gate, versions=versions
    ).save()


def _run_gate(profile: str, force: bool) -> Summary | None:
    """Let DVC rerun whatever is stale, and return the confirmed report. Fail unless it passed or `force` is set.

    None means that the gate could not be run, which `force` allows as long as the corpus can be made.
    """
    if not _dvc_succeeds("repro", f"diff@{profile}"):
        if force and _dvc_succeeds("repro", "corpus"):
            return None
        raise AlteronError(f"The {profile} gate could not be run, so nothing was accepted. See the error above.")
    summary = confirmed_summary(profile)
    if summary.exit_code and not force:
        raise AlteronError(f"{summary.reason} Nothing was accepted. To accept it anyway, add --force and a --reason.")
    return summary


def _dvc_succeeds(*args: str) -> bool:
    return dvc(*args).returncode == 0


def _require_agreement(gated: Snapshot, full: Recorder) -> None:
    """Fail unless the model that ran on the whole corpus has the files and the answers of the one that was gated."""
    version = gated.manifest.model_version
    if full.model.fingerprint not in (gated.manifest.model_fingerprint, gated.manifest.provenance.left_as):
        raise AlteronError(f"{version}'s files changed after it was gated. Nothing was accepted; run this again.")
    changed = count_changes(gated.results, full.results)
    if not changed and full.model.memory:  # those answers may be the very ones that the gate left in the cache
        changed = count_changes(full.rerun(_RECHECKED), full.results)
    if changed and (not full.model.repeats_itself or full.turns_out_random()):
        changed = count_changes(gated.results, full.results, noise=max(full.self_disagreement().values(), default=0))
    if changed:
        full.model.forget()
        raise AlteronError(
            f"{version} now answers {changed:,} inputs differently than when it was gated, so that verdict is not "
            "about this model. Nothing was accepted. If its loader reads something that changed, list that under "
            "`depends_on` in its model.yaml, or change its `revision`; then run this again."
        )


def _opening_entries(params: Params, corpus: Corpus, policy: Policy) -> list[LedgerEntry]:
    """Return the outgoing baseline's entry, which opens a new ledger, or none if its snapshot cannot be read."""
    with suppress(AlteronError):
        return [ledger_entry(read_snapshot(layout.snapshot(params.baseline), corpus), corpus, policy)]
    return []
