"""Applying relations to sources, a chunk at a time and on as many cores as the job repays."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path

from alteron.config.params import CorpusParams
from alteron.console import track
from alteron.corpus.chunk import Chunk, ChunkResult, apply_by_name, apply_relations
from alteron.corpus.records import Pair, Rejection
from alteron.corpus.spool import Rows, Spool
from alteron.corpus.struck import Strike, Struck
from alteron.corpus.workers import Map, worker_count, workers
from alteron.errors import AlteronError
from alteron.relations.parsing import BATCH, import_spacy_alone, parse_to_bytes
from alteron.relations.registry import Relation
from alteron.sources.pool import Pool
from alteron.sources.source import Source, Tokenize
from alteron.storage.hashing import hash_value

_MOST_CRASHES = 10
_CHUNK_SOURCES = 4 * BATCH
_CHUNK_CHARACTERS = 40_000
# Rough seconds for each character. They decide how many workers start, and nothing else.
_PARSING, _RELATION = 25e-6, 3e-6


@dataclass
class RelationRows:
    """What one relation made of all the sources."""

    pairs: Rows[Pair]
    rejections: Rows[Rejection]
    paired: int = 0
    """Sources with a pair."""
    reasons: Counter[str] = field(default_factory=Counter)
    steps: Counter[str] = field(default_factory=Counter)

    def add(self, rows: Sequence[Pair | Rejection]) -> None:
        pairs = [row for row in rows if isinstance(row, Pair)]
        rejections = [row for row in rows if isinstance(row, Rejection)]
        self.pairs.extend(pairs)
        self.rejections.extend(rejections)
        self.paired += len({pair.input_id for pair in pairs})
        self.reasons.update(row.reason for row in rejections)
        self.steps.update(row.step for row in rejections)


@dataclass(frozen=True)
class Generated:
    sources: list[Source]
    tallies: Mapping[str, RelationRows]
    rejections: Sequence[Rejection]
    """The rows that never became sources, then each relation's in the order of their ids."""
    crashes: Mapping[str, list[str]]
    """By relation, a message for each text on which it raised."""
    strikes: set[Strike]
    """Those that removed a pair."""

    @property
    def pairs(self) -> dict[str, Sequence[Pair]]:
        return {mr_id: made.pairs for mr_id, made in self.tallies.items()}


def generate(
    pool: Pool,
    relations: Sequence[Relation],
    params: CorpusParams,
    tokenize: Tokenize | None = None,
    struck: Struck | None = None,
    near: Path | None = None,
) -> Generated:
    """Give every source, under every relation, its pairs or a line in the rejection log.

    The relations are those of the working directory's registry. Rows wait on the disk that holds `near`.
    """
    # Ordering by a hash makes every prefix a random sample, in which old rows keep their order when new ones come.
    sources = sorted(pool.sources, key=lambda source: hash_value([params.seed, source.texts]))
    spool = Spool(near)
    tallies = {relation.mr_id: RelationRows(Rows(spool), Rows(spool)) for relation in relations}
    crashes: defaultdict[str, list[str]] = defaultdict(list)
    strikes: set[Strike] = set()
    allowed = min(_MOST_CRASHES, max(1, len(sources) // 100))
    runs = list(_runs(sources))
    parsed = any(relation.entry.parsed for relation in relations)
    seconds = _characters(sources) * (_PARSING * parsed + _RELATION * len(relations))
    # A project's own code might use spaCy with torch.
    alone = parsed and all(relation.built_in or not relation.entry.implementation for relation in relations)
    with workers(worker_count(seconds, len(runs)), import_spacy_alone if alone else None) as on_workers:
        each: Map = on_workers or map
        shared = _parse_shared(runs, relations, each, spool) if parsed else {}
        chunks = (_chunk(run, shared, spool, struck or Struck(), params, allowed) for run in runs)
        apply = partial(apply_by_name, tuple(tallies)) if on_workers else partial(apply_relations, relations)
        for made in _with_progress(each(apply, chunks), runs):
            _refuse_faults(made, crashes, allowed, len(sources))
            strikes |= made.strikes
            for mr_id, rows in made.rows.items():
                tallies[mr_id].add([_unless_unseen(row, tokenize) for row in rows] if tokenize else rows)
    _refuse_mostly_crashes(crashes, tallies)
    unread: Rows[Rejection] = Rows(spool)
    unread.extend(
        [
            Rejection("", row.source.input_id, "", "read", row.reason, "\n".join(row.source.texts))
            for row in pool.dropped
        ]
    )
    rejections = Rows(spool, [unread, *(tallies[mr_id].rejections for mr_id in sorted(tallies))])
    return Generated(sources, tallies, rejections, dict(crashes), strikes)


def _characters(sources: Sequence[Source]) -> int:
    return sum(len(source.text) + len(source.text_pair) for source in sources)


def _runs(sources: Sequence[Source]) -> Iterator[list[Source]]:
    """The cuts depend on the sources alone, so the parser sees the same batches whatever the number of workers."""
    run: list[Source] = []
    for start in range(0, len(sources), BATCH):
        run += sources[start : start + BATCH]
        if len(run) >= _CHUNK_SOURCES or _characters(run) >= _CHUNK_CHARACTERS:
            yield run
            run = []
    if run:
        yield run


def _texts(run: Sequence[Source]) -> list[str]:
    return list(dict.fromkeys(text for source in run for text in source.texts))


def _parse_shared(
    runs: Sequence[Sequence[Source]], relations: Sequence[Relation], each: Map, spool: Spool
) -> dict[str, int]:
    """Parse the texts that several chunks have, as most premises are, and give each one's place in the spool."""
    texts = [text for text, count in Counter(chain.from_iterable(map(_texts, runs))).items() if count > 1]
    if not texts:
        return {}
    batches = (texts[start : start + _CHUNK_SOURCES] for start in range(0, len(texts), _CHUNK_SOURCES))
    entities = any(relation.entry.needs_entities for relation in relations)
    parses = chain.from_iterable(each(partial(parse_to_bytes, entities), batches))
    return dict(zip(texts, map(spool.put, track(parses, "Parsing shared texts", len(texts))), strict=True))


def _chunk(
    run: Sequence[Source], shared: Mapping[str, int], spool: Spool, struck: Struck, params: CorpusParams, allowed: int
) -> Chunk:
    parses = {text: spool.get(shared[text]) for text in _texts(run) if text in shared}
    return Chunk(run, list(map(struck.against, run)), parses, params, allowed)


def _with_progress(results: Iterator[ChunkResult], runs: Sequence[Sequence[Source]]) -> Iterator[ChunkResult]:
    """The bar counts sources."""
    steps = (step for made, run in zip(results, runs, strict=True) for step in (made, *[None] * (len(run) - 1)))
    return filter(None, track(steps, "Generating pairs", sum(map(len, runs))))


def _refuse_faults(made: ChunkResult, crashes: defaultdict[str, list[str]], allowed: int, n_sources: int) -> None:
    for mr_id, message in made.crashes:
        crashes[mr_id].append(message)
        if (count := len(crashes[mr_id])) > allowed:
            raise AlteronError(f"{message} It has failed on {count} texts, and {n_sources:,} sources allow {allowed}.")
    if made.unsteady:
        raise AlteronError(made.unsteady)


def _refuse_mostly_crashes(crashes: Mapping[str, list[str]], tallies: Mapping[str, RelationRows]) -> None:
    """A relation that suits few texts can fail on all of those, and still on few of the whole."""
    for mr_id, messages in crashes.items():
        paired = tallies[mr_id].paired
        if len(messages) > max(1, paired // 10):
            raise AlteronError(f"{messages[-1]} It has failed on {len(messages)} texts, and made pairs of {paired}.")


def _unless_unseen(row: Pair | Rejection, tokenize: Tokenize) -> Pair | Rejection:
    if isinstance(row, Pair) and len(set(tokenize([row.source, row.followup]))) == 1:
        return Rejection(row.mr_id, row.input_id, row.variant, "tokenizer", "same tokens as the source")
    return row
