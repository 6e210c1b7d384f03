"""Applying relations to sources."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from alteron.config.params import CorpusParams
from alteron.console import track
from alteron.corpus.expectations import Expectation
from alteron.corpus.outcome import variants_of, verdict_of
from alteron.corpus.parsing import parse
from alteron.corpus.records import Pair, Rejection, Step
from alteron.corpus.registry import Relation
from alteron.corpus.relation import Example, Followup, Skip, apply_edits, write_edits
from alteron.corpus.spans import check_protected, check_whole_characters
from alteron.corpus.struck import Strike, Struck
from alteron.errors import AlteronError, excerpt
from alteron.sources.pool import Pool
from alteron.sources.source import Source, Texts
from alteron.storage.hashing import hash_value

Tokenize = Callable[[Sequence[Texts]], Sequence[Hashable]]
"""Gives equal values for inputs that a tokenizer cannot tell apart."""

_MOST_CRASHES = 10
_REPEATED = 10  # each relation makes its first few pairs twice


@dataclass(frozen=True, slots=True)
class Skipped:
    variant: str
    step: Step
    reason: str


@dataclass(frozen=True)
class Trial:
    """What one relation makes of one input, under each label that was tried."""

    expectation: Expectation
    texts: Texts
    results: Mapping[str, Sequence[Followup | Skipped]]


@dataclass(frozen=True)
class Generated:
    sources: list[Source]
    pairs: dict[str, list[Pair]]
    rejections: list[Rejection] = field(default_factory=list)
    crashes: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """By relation, a message for each text on which it raised."""
    strikes: set[Strike] = field(default_factory=set)
    """Those that removed a pair."""


def generate(
    pool: Pool,
    relations: Sequence[Relation],
    params: CorpusParams,
    tokenize: Tokenize | None = None,
    struck: Struck | None = None,
) -> Generated:
    """Give every source, under every relation, its pairs or a line in the rejection log."""
    # Ordering by a hash makes every prefix a random sample, in which old rows keep their order when new ones come.
    sources = sorted(pool.sources, key=lambda source: hash_value([params.seed, source.texts]))
    made = Generated(sources, {relation.mr_id: [] for relation in relations})
    for row in pool.dropped:
        made.rejections.append(Rejection("", row.source.input_id, "", "read", row.reason, "\n".join(row.source.texts)))
    entities = any(relation.entry.needs_entities for relation in relations)
    needs_parse = any(relation.entry.parsed for relation in relations)
    parses = parse([source.texts for source in sources], entities) if needs_parse else (() for _ in sources)
    for source, docs in track(zip(sources, parses, strict=True), "Generating pairs", len(sources)):
        example = Example(params.task, source.label, source.texts, docs, params.language)
        strikes = struck.against(source) if struck else []
        for relation in relations:
            results = _survive(relation, example, params.seed, made)
            for result in _strike_out(relation, results, strikes, made) if strikes else results:
                if isinstance(result, Followup):
                    result = _unseen(source, result, tokenize) or result
                if isinstance(result, Followup):
                    made.pairs[relation.mr_id].append(_pair(relation, source, result))
                else:
                    why = result.variant, result.step, result.reason
                    made.rejections.append(Rejection(relation.mr_id, source.input_id, *why))
    _refuse_mostly_crashes(made)
    made.rejections.sort(key=lambda rejection: rejection.mr_id)
    return made


def follow_up(relation: Relation, example: Example, seed: int) -> list[Followup | Skipped]:
    """Each variant's follow-up, or why it has none. Raises whatever the relation raises."""
    outcome = relation.transform(example, Random(hash_value([seed, relation.mr_id, example.texts])))
    results: list[Followup | Skipped] = []
    for variant, edits in variants_of(outcome).items():
        if isinstance(edits, Skip):
            results.append(Skipped(variant, "transform", edits.reason))
            continue
        followup = apply_edits(example.texts, edits, variant)
        skip = _unsafe(relation, example, followup) or verdict_of(relation.validate(example, followup))
        results.append(Skipped(variant, "validate", skip.reason) if skip else followup)
    return results


def _survive(relation: Relation, example: Example, seed: int, made: Generated) -> list[Followup | Skipped]:
    """An odd text should not stop a release. A broken relation must, or its few pairs would pass for evidence."""
    try:
        results = follow_up(relation, example, seed)
        again = len(made.pairs[relation.mr_id]) < _REPEATED and any(isinstance(each, Followup) for each in results)
        steady = not again or results == follow_up(relation, example, seed)
    except (Exception, SystemExit) as error:
        crashes = made.crashes[relation.mr_id]
        crashes.append(relation.describe_failure(example.text, error))
        allowed = min(_MOST_CRASHES, max(1, len(made.sources) // 100))
        if len(crashes) > allowed:
            raise AlteronError(
                f"{crashes[-1]} It has failed on {len(crashes)} texts, and {len(made.sources):,} sources "
                f"allow {allowed}."
            ) from error
        # An error's message can hold a path or an address in memory, which would make the corpus differ between runs.
        return [Skipped("", "error", f"the relation raised {type(error).__name__}")]
    if not steady:
        raise AlteronError(
            f"The relation {relation.mr_id!r} gave two results for {excerpt(example.text)}, so the corpus could not be "
            "made again. Take all its randomness from `rng`."
        )
    return results


def _refuse_mostly_crashes(made: Generated) -> None:
    """A relation that suits few texts can fail on all of those, and still on few of the whole."""
    for mr_id, crashes in made.crashes.items():
        paired = len({pair.input_id for pair in made.pairs[mr_id]})
        if len(crashes) > max(1, paired // 10):
            raise AlteronError(f"{crashes[-1]} It has failed on {len(crashes)} texts, and made pairs of {paired}.")


def _unsafe(relation: Relation, example: Example, followup: Followup) -> Skip | None:
    """The validation that all relations share."""
    if followup.texts == example.texts:
        return Skip("nothing changed")
    if not all(map(str.strip, followup.texts)):
        return Skip("a text became empty")
    protected = None if relation.entry.edits_protected else check_protected(example, followup)
    return protected or check_whole_characters(example, followup)


def _strike_out(
    relation: Relation, results: Sequence[Followup | Skipped], strikes: Sequence[Strike], made: Generated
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


def _unseen(source: Source, followup: Followup, tokenize: Tokenize | None) -> Skipped | None:
    if tokenize and len(set(tokenize([source.texts, followup.texts]))) == 1:
        return Skipped(followup.variant, "tokenizer", "same tokens as the source")
    return None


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
