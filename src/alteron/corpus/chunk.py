"""All the relations on a run of sources: the work that one process does at a time."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from alteron.config.params import CorpusParams
from alteron.corpus.records import Pair, Rejection
from alteron.corpus.struck import Strike
from alteron.errors import excerpt
from alteron.relations.applying import Skipped, follow_up
from alteron.relations.interface import Example, Followup, write_edits
from alteron.relations.parsing import parse
from alteron.relations.registry import Relation, read_registry
from alteron.sources.source import Source

_REPEATED = 10  # each relation makes its first few pairs of a chunk twice


@dataclass(frozen=True)
class Chunk:
    sources: Sequence[Source]
    strikes: Sequence[Sequence[Strike]]
    """Those against each source."""
    parses: Mapping[str, bytes]
    """Of the texts that other chunks have too."""
    params: CorpusParams
    allowed_crashes: int


@dataclass
class ChunkResult:
    rows: dict[str, list[Pair | Rejection]]
    crashes: list[tuple[str, str]] = field(default_factory=list)
    """A relation and a message, in the order in which they came."""
    strikes: set[Strike] = field(default_factory=set)
    unsteady: str = ""
    """The error, if a relation gave two results."""


def apply_relations(relations: Sequence[Relation], chunk: Chunk) -> ChunkResult:
    """Stops at a fault that must end the run. It is not raised here, since an earlier chunk's fault comes first."""
    params, made = chunk.params, ChunkResult({relation.mr_id: [] for relation in relations})
    n_pairs = dict.fromkeys(made.rows, 0)
    if any(relation.entry.parsed for relation in relations):
        entities = any(relation.entry.needs_entities for relation in relations)
        parses = parse([source.texts for source in chunk.sources], entities, chunk.parses)
    else:
        parses = (() for _ in chunk.sources)
    for source, strikes, docs in zip(chunk.sources, chunk.strikes, parses, strict=True):
        example = Example(params.task, source.label or "", source.texts, docs, params.language)
        for relation in relations:
            mr_id = relation.mr_id
            results = _survive(relation, example, chunk, made, repeat=n_pairs[mr_id] < _REPEATED)
            if results is None:
                return made
            for result in _strike_out(relation, results, strikes, made) if strikes else results:
                if isinstance(result, Followup):
                    n_pairs[mr_id] += 1
                    made.rows[mr_id].append(_pair(relation, source, result))
                else:
                    why = result.variant, result.step, result.reason
                    made.rows[mr_id].append(Rejection(mr_id, source.input_id, *why))
    return made


def apply_by_name(mr_ids: tuple[str, ...], chunk: Chunk) -> ChunkResult:
    """For a worker, which has to import a project's relations itself."""
    return apply_relations(_load(mr_ids), chunk)


@cache
def _load(mr_ids: tuple[str, ...]) -> list[Relation]:
    return list(map(read_registry().load, mr_ids))


def _survive(
    relation: Relation, example: Example, chunk: Chunk, made: ChunkResult, repeat: bool
) -> list[Followup | Skipped] | None:
    """An odd text should not stop a release. A broken relation must, or its few pairs would pass for evidence."""
    try:
        results = follow_up(relation, example, chunk.params.seed)
        again = repeat and any(isinstance(each, Followup) for each in results)
        steady = not again or results == follow_up(relation, example, chunk.params.seed)
    except (Exception, SystemExit) as error:  # noqa: BLE001
        made.crashes.append((relation.mr_id, relation.describe_failure(example.text, error)))
        if sum(mr_id == relation.mr_id for mr_id, _ in made.crashes) > chunk.allowed_crashes:
            return None
        # An error's message can hold a path or an address in memory, which would make the corpus differ between runs.
        return [Skipped("", "error", f"the relation raised {type(error).__name__}")]
    if not steady:
        made.unsteady = (
            f"The relation {relation.mr_id!r} gave two results for {excerpt(example.text)}, so the corpus could not be "
            "made again. Take all its randomness from `rng`."
        )
        return None
    return results


def _strike_out(
    relation: Relation, results: Sequence[Followup | Skipped], strikes: Sequence[Strike], made: ChunkResult
) -> Iterator[Followup | Skipped]:
    """Which variants a source has can depend on the seed. A strike whose variant is gone takes all of them."""
    names = {result.variant for result in results}
    own = [strike for strike in strikes if strike.mr_id == relation.mr_id]
    for result in results:
        hits = [strike for strike in own if strike.variant == result.variant or strike.variant not in names - {""}]
        if hits and isinstance(result, Followup):
            made.strikes.update(hits)
            result = Skipped(result.variant, "struck", hits[0].reason or "struck out by a reviewer")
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
