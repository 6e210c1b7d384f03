"""Writing a snapshot folder."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from alteron.corpus.store import MUST_PASS_FILE, SOURCES_FILE, Corpus
from alteron.snapshot.recorder import Recorder
from alteron.snapshot.results import PairResult, SourceResult
from alteron.snapshot.search_store import BANK_FILE, SEARCH_FOLDER, SearchRecord, write_bank
from alteron.snapshot.store import UNFINISHED, SnapshotManifest, table_names
from alteron.storage.folders import hash_files, replace_file
from alteron.storage.ownership import require_free, require_own
from alteron.storage.staging import claim, staging
from alteron.storage.tables import write_table
from alteron.task.inputs import Texts
from alteron.task.output import NO_ANSWER, Output

_MARKER_TEXT = b"A run that was to replace this snapshot did not finish."


def write_snapshot(
    folder: Path,
    recorder: Recorder,
    recomputed: bool = False,
    bank: Mapping[Texts, Output] | None = None,
    search: SearchRecord | None = None,
) -> SnapshotManifest:
    """Write a recorder's results to `folder` in place of any earlier snapshot, and return the manifest.

    Its answers to the `bank` of probes, or a `search` of it, go in too. A model whose answers vary is first run again,
    to measure how much. The model is then finished, and can answer no more.
    """
    results, model = recorder.results, recorder.model
    disagreement = recorder.self_disagreement() if model.stability == "random" else {}
    answers = Counter((row.prediction, row.score) for row in (*results.sources, *results.must_pass))
    answers.update((row.followup_prediction, row.followup_score) for rows in results.pairs.values() for row in rows)
    serving, provenance = recorder.serving(), model.finish()
    with staging(folder, SnapshotManifest) as scratch:
        write_table(scratch / SOURCES_FILE, SourceResult, results.sources)
        if results.must_pass:
            write_table(scratch / MUST_PASS_FILE, SourceResult, results.must_pass)
        for mr_id, rows in results.pairs.items():
            write_table(scratch / f"{mr_id}.csv", PairResult, rows)
        if bank:
            write_bank(scratch, bank)
        if search:
            (scratch / SEARCH_FOLDER).mkdir(exist_ok=True)
            search.write(scratch / SEARCH_FOLDER)
        manifest = SnapshotManifest(
            files=hash_files(scratch),
            model_version=model.spec.version,
            model_fingerprint=model.fingerprint,
            corpus_sha256=recorder.corpus.sha256,
            libraries=model.local.environment.libraries if model.local else {},
            provenance=provenance,
            recomputed=recomputed,
            stability=model.stability,
            batch_size=model.batch_size,
            self_disagreement=disagreement,
            serving=serving,
            labels=tuple(results.labels),
            other_labels=tuple(sorted({label for label, _ in answers} - {*recorder.corpus.manifest.labels, NO_ANSWER})),
            n_sources=len(results.sources),
            n_truncated=sum(row.truncated for row in (*results.sources, *results.must_pass))
            + sum(row.truncated for rows in results.pairs.values() for row in rows),
            n_unanswered=sum(count for (label, _), count in answers.items() if label == NO_ANSWER),
            has_confidence=all(score is not None for label, score in answers if label != NO_ANSWER),
            relations={mr_id: len({row.input_id for row in rows}) for mr_id, rows in results.pairs.items()},
        )
        manifest.write(scratch)
    _require_own_marker(folder)
    (folder / UNFINISHED).unlink(missing_ok=True)
    return manifest


def require_room(folder: Path, corpus: Corpus) -> None:
    """Fail if a snapshot of this corpus would replace a user's file, so that it is known before the model runs."""
    of_search = [BANK_FILE, f"{SEARCH_FOLDER}/{SearchRecord.file_name}"]
    require_free(folder, SnapshotManifest, [*table_names(corpus, corpus.manifest.relations), *of_search])
    _require_own_marker(folder)


def _require_own_marker(folder: Path) -> None:
    """Fail if the folder holds a file named UNFINISHED that Alteron did not write."""
    require_own(folder / UNFINISHED, lambda path: path.read_bytes().splitlines() == [_MARKER_TEXT], "Alteron's marker")


@contextmanager
def supersede(folder: Path) -> Iterator[None]:
    """Lock a folder while its snapshot is replaced, and mark any old snapshot UNFINISHED until the new is written.

    If the run fails, the old snapshot is kept but not trusted.
    """
    with claim(folder):
        if (folder / SnapshotManifest.file_name).exists():
            _require_own_marker(folder)
            replace_file(folder / UNFINISHED, _MARKER_TEXT + b"\n")
        yield
