"""Applying all the relations to a chunk of sources: the work that one process does at a time."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from alteron.config.params import CorpusParams
from alteron.corpus.records import Pair, Rejection
from alteron.corpus.struck import Strike
from alteron.errors import excerpt
from alteron.relations.applying import SkippedVariant, follow_up
from alteron.relations.interface import Example, Followup, write_edits
from alteron.relations.parsing import parse
from alteron.relations.registry import Relation, read_registry
from alteron.sources.source import Source

_PAIRS_MADE_TWICE = 10  # for each relation and chunk, to catch randomness that does not come from `rng`


@dataclass(frozen=True)
class Chunk:
    """A few hundred sources at most, with all that a process needs to apply the relations to them."""

    sources: Sequence[Source]
    mr_ids: Sequence[str]
    """The relations to apply: those that still need pairs."""
    strikes: Sequence[Sequence[Strike]]
    """The strikes against each source, in the order of `sources`."""
    parses: Mapping[str, bytes]
    """The serialised parses of the texts that other chunks have too."""
    params: CorpusParams
    allowed_crashes: int


@dataclass
class ChunkResult:
    """What the relations made of one chunk: each one's pairs and rejections by its id, and any faults."""

    rows: dict[str, list[Pair | Rejection]]
    crashes: list[tuple[str, str]] = field(default_factory=list)
    """The relation's id and a message for each time that one raised, in order."""
    strikes: set[Strike] = field(default_factory=set)
    """Those that removed a pair."""
    nondeterminism: str = ""
    """The error's message, if a relation gave two results for one source."""


def apply_relations(relations: Sequence[Relation], chunk: Chunk) -> ChunkResult:
    """Apply a chunk's relations to each of its sources, and return the pairs, the rejections and the faults.

    It stops early at a fault that must end the run: too many crashes, or a relation that gives two results. The fault
    is returned and not raised, since an earlier chunk's fault comes first.
    """
    relations = [relation for relation in relations if relation.mr_id in chunk.mr_ids]
    chunk_result = ChunkResult({relation.mr_id: [] for relation in relations})
    n_pairs = dict.fromkeys(chunk_result.rows, 0)
    if any(relation.entry.parsed for relation in relations):
        entities = any(relation.entry.needs_entities for relation in relations)
        parses = parse([source.texts for source in chunk.sources], entities, chunk.parses)
    else:
        parses = (() for _ in chunk.sources)
    for source, strikes, docs in zip(chunk.sources, chunk.strikes, parses, strict=True):
        example = Example(chunk.params.task, source.label or "", source.texts, docs, chunk.params.language)
        for relation in relations:
            mr_id, rows = relation.mr_id, chunk_result.rows[relation.mr_id]
            if source.label is None and relation.entry.expectation != "same-label":
                rows.append(Rejection(mr_id, source.input_id, "", "transform", "the source has no label"))
                continue
            results = _try_follow_up(relation, example, chunk, chunk_result, repeat=n_pairs[mr_id] < _PAIRS_MADE_TWICE)
            if results is None:
                return chunk_result
            if strikes:
                results = list(_strike_out(relation, results, strikes, chunk_result))
            for result in results:
                if isinstance(result, Followup):
                    n_pairs[mr_id] += 1
                    rows.append(_pair(relation, source, result))
                else:
                    rows.append(Rejection(mr_id, source.input_id, result.variant, result.step, result.reason))
    return chunk_result


def apply_by_name(mr_ids: tuple[str, ...], chunk: Chunk) -> ChunkResult:
    """Load the relations with these ids and apply them to a chunk. A worker has to import a project's own itself."""
    return apply_relations(_load(mr_ids), chunk)


@cache
def _load(mr_ids: tuple[str, ...]) -> list[Relation]:
    return list(map(read_registry().load, mr_ids))


def _try_follow_up(
    relation: Relation, example: Example, chunk: Chunk, chunk_result: ChunkResult, repeat: bool
) -> list[Followup | SkippedVariant] | None:
    """Return a relation's results for an example, or None after noting a fault that must end the run.

    A crash becomes a skip, since an odd text should not stop a release. A broken relation must, or its few pairs would
    pass for evidence. With `repeat`, follow-ups are made twice and must be the same.
    """
    try:
        results = follow_up(relation, example, chunk.params.seed)
        again = repeat and any(isinstance(each, Followup) for each in results)
        is_repeatable = not again or results == follow_up(relation, example, chunk.params.seed)
    except (Exception, SystemExit) as error:  # noqa: BLE001
        chunk_result.crashes.append((relation.mr_id, relation.describe_failure(example.text, error)))
        if [mr_id for mr_id, _ in chunk_result.crashes].count(relation.mr_id) > chunk.allowed_crashes:
            return None
        # An error's message can hold a path or an address in memory, which would make the corpus differ between runs.
        return [SkippedVariant("", "error", f"the relation raised {type(error).__name__}")]
    if not is_repeatable:
        chunk_result.nondeterminism = (
            f"The relation {relation.mr_id!r} gave two results for {excerpt(example.text)}, so the corpus could not be "
            "made again. Take all its randomness from `rng`."
        )
        return None
    return results


def _strike_out(
    relation: Relation,
    results: Sequence[Followup | SkippedVariant],
    strikes: Sequence[Strike],
    chunk_result: ChunkResult,
) -> Iterator[Followup | SkippedVariant]:
    """Yield the results, with each follow-up that a reviewer struck out turned into a skip.

    Which variants a source has can depend on the seed. A strike whose variant is gone takes all of them.
    """
    named = {result.variant for result in results} - {""}
    own = [strike for strike in strikes if strike.mr_id == relation.mr_id]
    for result in results:
        hits = [strike for strike in own if strike.variant == result.variant or strike.variant not in named]
        if hits and isinstance(result, Followup):
            chunk_result.strikes.update(hits)
            result = SkippedVariant(result.variant, "struck", hits[0].reason or "struck out by a reviewer")
        yield result


def _pair(relation: Relation, source: Source, followup: Followup) -> Pair:
    return Pair(
        mr_id=relation.mr_id,
        input_id=source.input_id,
        source_text=source.text,
        source_label=source.label,
        followup_text=followup.text,
        expected_output_relation=relation.entry.expectation,
        variant=followup.variant,
        source_text_pair=source.text_pair,
        followup_text_pair="".join(followup.texts[1:]),
        edits=write_edits(followup.edits),
    )
