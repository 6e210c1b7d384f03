"""Applying relations to sources."""

import json
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from alteron.config.params import CorpusParams
from alteron.console import track
from alteron.corpus.parsing import parse
from alteron.corpus.records import Pair, Rejection
from alteron.corpus.registry import Relation
from alteron.corpus.relation import Example, Followup, Skip, apply_edits
from alteron.corpus.spans import check_protected, check_whole_characters
from alteron.errors import AlteronError, excerpt
from alteron.sources.pool import Pool
from alteron.sources.source import Source, Texts
from alteron.storage.hashing import hash_value

Tokenize = Callable[[Sequence[Texts]], Sequence[Hashable]]
"""Gives equal values for inputs that a tokenizer cannot tell apart."""


@dataclass(frozen=True)
class Generated:
    sources: list[Source]
    pairs: dict[str, list[Pair]]
    rejections: list[Rejection]


def generate(
    pool: Pool, relations: Sequence[Relation], params: CorpusParams, tokenize: Tokenize | None = None
) -> Generated:
    """Give every source, under every relation, its pairs or a line in the rejection log."""
    # Ordering by a hash makes every prefix a random sample, in which old rows keep their order when new ones come.
    sources = sorted(pool.sources, key=lambda source: hash_value([params.seed, source.texts]))
    pairs: dict[str, list[Pair]] = {relation.mr_id: [] for relation in relations}
    rejections = [
        Rejection("", row.source.input_id, "", "read", row.reason, "\n".join(row.source.texts)) for row in pool.dropped
    ]
    entities = any(relation.entry.needs_entities for relation in relations)
    needs_parse = entities or any(relation.entry.needs_parse for relation in relations)
    parses = parse([source.texts for source in sources], entities) if needs_parse else (() for _ in sources)
    for source, docs in track(zip(sources, parses, strict=True), "Generating pairs", len(sources)):
        example = Example(params.task, source.label, source.texts, docs)
        for relation in relations:
            for row in _apply(relation, source, example, params.seed, tokenize):
                if isinstance(row, Pair):
                    pairs[relation.mr_id].append(row)
                else:
                    rejections.append(row)
    return Generated(sources, pairs, sorted(rejections, key=lambda rejection: rejection.mr_id))


def _apply(
    relation: Relation, source: Source, example: Example, seed: int, tokenize: Tokenize | None
) -> Iterator[Pair | Rejection]:
    rng = Random(hash_value([seed, relation.mr_id, source.texts]))
    try:
        results = list(_follow_up(relation, source.input_id, example, rng))
    except (Exception, SystemExit) as error:
        raise AlteronError(
            f"The relation {relation.mr_id!r} failed on {excerpt(source.text)} ({error!r}). "
            f"Fix {relation.entry.implementation}, or leave the relation out."
        ) from error
    for result in results:
        if isinstance(result, Rejection):
            yield result
        elif tokenize and len(set(tokenize([source.texts, result.texts]))) == 1:
            yield Rejection(relation.mr_id, source.input_id, result.variant, "tokenizer", "same tokens as the source")
        else:
            yield _pair(relation, source, result)


def _follow_up(relation: Relation, input_id: str, example: Example, rng: Random) -> Iterator[Followup | Rejection]:
    outcome = relation.transform(example, rng)
    variants = outcome if isinstance(outcome, Mapping) else {"": outcome}
    for variant, edits in (variants or {"": []}).items():
        if isinstance(edits, Skip):
            yield Rejection(relation.mr_id, input_id, variant, "transform", edits.reason)
            continue
        followup = apply_edits(example.texts, edits, variant)
        skip = _unsafe(relation, example, followup) or relation.validate(example, followup)
        yield Rejection(relation.mr_id, input_id, variant, "validate", skip.reason) if skip else followup


def _unsafe(relation: Relation, example: Example, followup: Followup) -> Skip | None:
    """The validation that all relations share."""
    if followup.texts == example.texts:
        return Skip("nothing changed")
    if not all(map(str.strip, followup.texts)):
        return Skip("a text became empty")
    protected = None if relation.entry.edits_protected else check_protected(example, followup)
    return protected or check_whole_characters(example, followup)


def _pair(relation: Relation, source: Source, followup: Followup) -> Pair:
    edits = [[edit.part, edit.start, edit.end, edit.replacement] for edit in followup.edits]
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
        edits=json.dumps(edits, ensure_ascii=False, separators=(",", ":")),
    )
