"""Applying relations to sources, a chunk at a time and on as many cores as the job repays."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, takewhile
from operator import itemgetter
from pathlib import Path

from alteron.config.params import CorpusParams
from alteron.console import track
from alteron.corpus.chunk import Chunk, ChunkResult, apply_by_name, apply_relations
from alteron.corpus.records import Pair, Rejection
from alteron.corpus.spool import Spool, SpooledList
from alteron.corpus.struck import Strike, StrikeList
from alteron.corpus.workers import Map, worker_count, workers
from alteron.errors import AlteronError
from alteron.lean import allow_lean_imports
from alteron.relations.parsing import PARSER_BATCH, can_parse, parse_to_bytes
from alteron.relations.registry import Relation
from alteron.sources.pool import Pool
from alteron.sources.source import DroppedRow, Source, Tokenize
from alteron.storage.hashing import hash_value

_MOST_CRASHES = 10
_MOST_UNLABELLED = 2000  # that get pairs: enough to settle a relation, and traffic may run to millions
_CHUNK_SOURCES = 4 * PARSER_BATCH
_CHUNK_CHARACTERS = 40_000
# Rough seconds for each character. They decide how many workers start, and nothing else.
_PARSE_SECONDS, _RELATION_SECONDS = 25e-6, 3e-6


@dataclass
class RelationRows:
    """The pairs and rejections that one relation made, with counts by reason and by step."""

    pairs: SpooledList[Pair]
    rejections: SpooledList[Rejection]
    tried: int = 0
    """To how many of the first sources it was applied."""
    paired: int = 0
    """The number of sources with at least one pair."""
    reasons: Counter[str] = field(default_factory=Counter)
    steps: Counter[str] = field(default_factory=Counter)

    def add(self, rows: Sequence[Pair | Rejection], n_sources: int) -> None:
        """Append the pairs and rejections of a chunk of `n_sources`, and update the counts."""
        self.tried += n_sources
        pairs = [row for row in rows if isinstance(row, Pair)]
        rejections = [row for row in rows if isinstance(row, Rejection)]
        self.pairs.extend(pairs)
        self.rejections.extend(rejections)
        self.paired += len({pair.input_id for pair in pairs})
        self.reasons.update(row.reason for row in rejections)
        self.steps.update(row.step for row in rejections)


@dataclass(frozen=True)
class GeneratedCorpus:
    """A corpus that is made but not yet written: the ordered sources, each relation's rows, and what was lost."""

    sources: list[Source]
    n_edited: int
    """How many of the first may get pairs."""
    tallies: Mapping[str, RelationRows]
    dropped: Sequence[Rejection]
    """The rows that never became sources."""
    crashes: Mapping[str, list[str]]
    """By relation, a message for each text on which it raised."""
    strikes: set[Strike]
    """Those that removed a pair."""

    @property
    def pairs(self) -> dict[str, Sequence[Pair]]:
        """Each relation's pairs, by its id."""
        return {mr_id: rows.pairs for mr_id, rows in self.tallies.items()}

    def iter_rejections(self) -> Iterator[Rejection]:
        """Yield the rows that never became sources, then each relation's rejections in the order of their ids."""
        return chain(self.dropped, *(self.tallies[mr_id].rejections for mr_id in sorted(self.tallies)))

    @property
    def unfinished(self) -> set[str]:
        """The relations that had enough pairs before they came to the last source."""
        return {mr_id for mr_id, rows in self.tallies.items() if rows.tried < self.n_edited}

    def updated(self, again: "GeneratedCorpus") -> "GeneratedCorpus":
        """Return this corpus with some relations' rows replaced by those of another run on the same sources."""
        tallies, crashes = {**self.tallies, **again.tallies}, {**self.crashes, **again.crashes}
        return replace(self, tallies=tallies, crashes=crashes, strikes=self.strikes | again.strikes)


def generate(
    pool: Pool,
    relations: Sequence[Relation],
    params: CorpusParams,
    tokenize: Tokenize | None = None,
    struck: StrikeList | None = None,
    near: Path | None = None,
    enough: int | None = None,
) -> GeneratedCorpus:
    """Apply every relation to every source, and return the pairs, with a rejection wherever there is none.

    The sources are shuffled by the seed. Pairs that are `struck`, or that `tokenize` cannot tell from their source, are
    rejected. Fails if a relation crashes too often or gives two results for one source.

    The relations are those of the working directory's registry. Rows wait on the disk that holds `near`. A relation
    stops after the chunk in which more than `enough` sources have got pairs, so its rows start as they would in full.
    """
    sources, unedited = _in_order(pool.sources, params.seed)
    spool = Spool(near)
    tallies = {relation.mr_id: RelationRows(SpooledList(spool), SpooledList(spool)) for relation in relations}
    crashes: defaultdict[str, list[str]] = defaultdict(list)
    strikes: set[Strike] = set()
    allowed = min(_MOST_CRASHES, max(1, len(sources) // 100))
    groups = list(_split_sources(sources))
    needs_parse = any(relation.entry.parsed for relation in relations)
    seconds = _characters(sources[: 2 * enough] if enough else sources) * _RELATION_SECONDS * len(relations)
    seconds += _characters(sources) * _PARSE_SECONDS if needs_parse else 0
    has_own_code = any(relation.entry.implementation and not relation.built_in for relation in relations)
    with workers(worker_count(seconds, len(groups)), None if has_own_code else allow_lean_imports) as worker_map:
        map_in_order: Map = worker_map or map
        shared = _parse_shared(groups, relations, map_in_order, spool) if needs_parse else {}

        def in_need() -> list[str]:
            return [mr_id for mr_id, rows in tallies.items() if enough is None or rows.paired <= enough]

        def as_chunk(group: Sequence[Source]) -> Chunk:
            parses = {text: spool.get(shared[text]) for text in _distinct_texts(group) if text in shared}
            against = [struck.against(source) if struck else [] for source in group]
            return Chunk(group, in_need(), against, parses, params, allowed)

        apply = partial(apply_by_name, tuple(tallies)) if worker_map else partial(apply_relations, relations)
        results = map_in_order(apply, takewhile(lambda chunk: chunk.mr_ids, map(as_chunk, groups)))
        with_sizes = zip(results, map(len, groups), strict=False)
        for result, size in track(with_sizes, "Generating pairs", len(sources), itemgetter(1)):
            needed = in_need()  # workers run ahead, and what they make beyond that must not count
            result = replace(result, crashes=[crash for crash in result.crashes if crash[0] in needed])
            _refuse_faults(result, crashes, allowed, len(sources))
            strikes |= result.strikes
            for mr_id in needed:
                rows = result.rows[mr_id]
                rows = [_reject_same_tokens(row, tokenize) for row in rows] if tokenize else rows
                tallies[mr_id].add(rows, size)
    _refuse_mostly_crashes(crashes, tallies)
    dropped = [_as_rejection(row) for row in pool.dropped]
    return GeneratedCorpus([*sources, *unedited], len(sources), tallies, dropped, dict(crashes), strikes)


def _in_order(sources: Sequence[Source], seed: int) -> tuple[list[Source], list[Source]]:
    """Return the sources that get pairs, and the unlabelled ones beyond those.

    Ordering by a hash makes every prefix a random sample, in which old rows keep their order when new ones come.
    """
    edited: list[Source] = []
    unedited: list[Source] = []
    room = _MOST_UNLABELLED
    for source in sorted(sources, key=lambda source: hash_value([seed, source.texts])):
        room -= source.label is None
        (unedited if source.label is None and room < 0 else edited).append(source)
    return edited, unedited


def _as_rejection(row: DroppedRow) -> Rejection:
    return Rejection("", row.source.input_id, "", "read", row.reason, "\n".join(row.source.texts))


def _characters(sources: Sequence[Source]) -> int:
    return sum(len(source.text) + len(source.text_pair) for source in sources)


def _split_sources(sources: Sequence[Source]) -> Iterator[list[Source]]:
    """Yield the sources in groups, one for each chunk, of whole batches of the parser.

    The cuts depend on the sources alone, so the parser sees the same batches whatever the number of workers.
    """
    group: list[Source] = []
    for start in range(0, len(sources), PARSER_BATCH):
        group += sources[start : start + PARSER_BATCH]
        if len(group) >= _CHUNK_SOURCES or _characters(group) >= _CHUNK_CHARACTERS:
            yield group
            group = []
    if group:
        yield group


def _distinct_texts(group: Sequence[Source]) -> list[str]:
    return list(dict.fromkeys(text for source in group for text in source.texts))


def _parse_shared(
    groups: Sequence[Sequence[Source]], relations: Sequence[Relation], map_in_order: Map, spool: Spool
) -> dict[str, int]:
    """Parse the texts that several chunks have, as most premises are, and give each one's place in the spool."""
    n_groups = Counter(text for group in groups for text in _distinct_texts(group))
    texts = [text for text, count in n_groups.items() if count > 1 and can_parse((text,))]
    if not texts:
        return {}
    batches = (texts[start : start + _CHUNK_SOURCES] for start in range(0, len(texts), _CHUNK_SOURCES))
    entities = any(relation.entry.needs_entities for relation in relations)
    parses = chain.from_iterable(map_in_order(partial(parse_to_bytes, entities), batches))
    return dict(zip(texts, map(spool.put, track(parses, "Parsing shared texts", len(texts))), strict=True))


def _refuse_faults(result: ChunkResult, crashes: defaultdict[str, list[str]], allowed: int, n_sources: int) -> None:
    """Add a chunk's crashes to `crashes`, and fail if a relation has more than `allowed`, or gave two results."""
    for mr_id, message in result.crashes:
        crashes[mr_id].append(message)
        if (count := len(crashes[mr_id])) > allowed:
            raise AlteronError(f"{message} It has failed on {count} texts, and {n_sources:,} sources allow {allowed}.")
    if result.nondeterminism:
        raise AlteronError(result.nondeterminism)


def _refuse_mostly_crashes(crashes: Mapping[str, list[str]], tallies: Mapping[str, RelationRows]) -> None:
    """Fail if a relation crashed more than once, and on more than a tenth as many sources as it gave pairs.

    A relation that suits few texts can fail on all of those, and still on few of the whole.
    """
    for mr_id, messages in crashes.items():
        paired = tallies[mr_id].paired
        if len(messages) > max(1, paired // 10):
            raise AlteronError(f"{messages[-1]} It has failed on {len(messages)} texts, and made pairs of {paired}.")


def _reject_same_tokens(row: Pair | Rejection, tokenize: Tokenize) -> Pair | Rejection:
    """Return a rejection in place of a pair whose two inputs tokenize alike, and any other row as it is."""
    if isinstance(row, Pair) and len(set(tokenize([row.source, row.followup]))) == 1:
        return Rejection(row.mr_id, row.input_id, row.variant, "tokenizer", "same tokens as the source")
    return row
