"""Writing a corpus folder."""

from collections.abc import Sequence
from pathlib import Path

from alteron.config.params import CorpusParams
from alteron.corpus.generate import GeneratedCorpus
from alteron.corpus.records import Pair, Rejection, RelationInfo
from alteron.corpus.store import (
    MUST_PASS_FILE,
    REJECTIONS_FILE,
    REVIEW_SAMPLE,
    SOURCES_FILE,
    TRAFFIC_LABELS_FILE,
    CorpusManifest,
)
from alteron.relations.registry import Relation
from alteron.sources.pool import Pool
from alteron.sources.source import Source, TrafficLabel, task_of
from alteron.storage.folders import hash_files
from alteron.storage.ownership import require_free
from alteron.storage.staging import staging
from alteron.storage.tables import write_table
from alteron.task.labels import label_name


def require_room(folder: Path, relations: Sequence[Relation], params: CorpusParams) -> None:
    """Fail if writing this corpus would replace a user's file, so that this is known before the pairs are made."""
    names = [SOURCES_FILE, REJECTIONS_FILE]
    if params.must_pass:
        names.append(MUST_PASS_FILE)
    for relation in relations:
        names += [f"{relation.mr_id}.csv", f"samples/{relation.mr_id}.csv"]
    require_free(folder, CorpusManifest, names)


def write_corpus(
    folder: Path,
    generated: GeneratedCorpus,
    relations: Sequence[Relation],
    params: CorpusParams,
    pool: Pool,
    tokenizer_check: bool,
) -> None:
    """Write a corpus folder: the sources, each relation's pairs and review sample, the rejection log and a manifest.

    It replaces an earlier corpus there only once all its files are ready, and leaves other files alone.
    """
    task = task_of(params.task, pool.sources)
    unused = () if task.takes_pairs else ("text_pair", "source_text_pair", "followup_text_pair")
    with staging(folder, CorpusManifest) as scratch:
        write_table(scratch / SOURCES_FILE, Source, generated.sources, unused)
        if pool.must_pass:
            write_table(scratch / MUST_PASS_FILE, Source, pool.must_pass, unused)
        if pool.traffic_labels:
            write_table(scratch / TRAFFIC_LABELS_FILE, TrafficLabel, pool.traffic_labels)
        write_table(scratch / REJECTIONS_FILE, Rejection, generated.iter_rejections())
        for relation in relations:
            pairs = generated.pairs[relation.mr_id]
            write_table(scratch / f"{relation.mr_id}.csv", Pair, pairs, unused)
            write_table(scratch / "samples" / f"{relation.mr_id}.csv", Pair, pairs[:REVIEW_SAMPLE], (*unused, "edits"))
        CorpusManifest(
            files=hash_files(scratch),
            task=params.task,
            language=params.language,
            seed=params.seed,
            tokenizer_check=tokenizer_check,
            labels=pool.labels,
            renamed={label_name(old): label_name(new) for old, new in sorted(params.labels.items())},
            n_sources=len(generated.sources),
            relations={relation.mr_id: _info(relation, generated) for relation in relations},
        ).write(scratch)


def _info(relation: Relation, generated: GeneratedCorpus) -> RelationInfo:
    tally = generated.tallies[relation.mr_id]
    return RelationInfo(
        expectation=relation.entry.expectation,
        severity=relation.entry.severity,
        n_sources=tally.paired,
        n_pairs=len(tally.pairs),
        n_skipped=tally.tried - tally.paired,
        main_skip_reason=max(tally.reasons, key=tally.reasons.__getitem__, default=""),
        n_errors=tally.steps["error"],
        n_struck=tally.steps["struck"],
        replaces_built_in=relation.replaces_built_in,
        unfinished=relation.mr_id in generated.unfinished,
    )
