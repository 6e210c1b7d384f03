"""From a model and a corpus to a snapshot folder."""

from pathlib import Path

from alteron.config.policy import Policy
from alteron.console import say
from alteron.corpus.store import Corpus
from alteron.models.loading import start_model
from alteron.models.spec import ModelSpec
from alteron.run.baselines import Baselines
from alteron.run.policy import comparison_for
from alteron.run.recording import record_sample, start_recording
from alteron.run.search import search_against
from alteron.run.versions import OtherModels
from alteron.search.find import answer_bank
from alteron.snapshot.recorder import Recorder
from alteron.snapshot.search_store import SearchRecord
from alteron.snapshot.writing import require_room, write_snapshot


def save_snapshot(
    recorder: Recorder,
    folder: Path,
    recomputed: bool = False,
    with_bank: bool = False,
    search: SearchRecord | None = None,
) -> None:
    """Write a recorder's answers into `folder` as a snapshot, and print how many sources and pairs it holds.

    `with_bank` first asks a local model the bank of probes, so that a later search can do without the model.
    """
    bank = answer_bank(recorder.model, recorder.corpus) if with_bank and recorder.model.local else None
    manifest = write_snapshot(folder, recorder, recomputed, bank, search)
    pairs = sum(map(len, recorder.results.pairs.values()))
    cut = f" {manifest.n_truncated:,} inputs were truncated." if manifest.n_truncated else ""
    say(f"Snapshot of {manifest.model_version} in {folder}: {manifest.n_sources:,} sources, {pairs:,} pairs.{cut}")


def snapshot_whole(
    spec: ModelSpec, corpus: Corpus, folder: Path, with_bank: bool = False, recomputed: bool = False
) -> None:
    """Run a model on every source and pair of the corpus, and write its snapshot into `folder`."""
    require_room(folder, corpus)
    with start_model(spec, corpus.task) as started:
        recorder = start_recording(started, corpus)
        recorder.record_all()
        save_snapshot(recorder, folder, recomputed, with_bank)


def snapshot_sample(
    spec: ModelSpec, corpus: Corpus, accepted: Baselines, policy: Policy, folder: Path, others: OtherModels | None
) -> None:
    """Run a candidate on as much of the corpus as a verdict needs, search it, and write its snapshot into `folder`.

    `others` is None where the search is a step of its own.
    """
    require_room(folder, corpus)
    comparison = comparison_for(spec.version, corpus, policy)
    with start_model(spec, corpus.task) as started:
        recorder = start_recording(started, corpus)
        record_sample(accepted.baseline, recorder, comparison)
        if accepted.reference:
            record_sample(accepted.reference, recorder, comparison, "reference")
        search = None
        if others:
            search = search_against(accepted, recorder.model, recorder.results, corpus, comparison, others)
        save_snapshot(recorder, folder, search=search)
