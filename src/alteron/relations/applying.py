"""Applying one relation to one example, and validating the follow-ups."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

from alteron.relations.expectations import Expectation
from alteron.relations.interface import Example, Followup, Skip, apply_edits
from alteron.relations.parsing import LONGEST_PARSED, can_parse
from alteron.relations.registry import Relation
from alteron.relations.return_values import checked_skip, checked_variants
from alteron.relations.spans import check_protected, check_whole_characters
from alteron.relations.step import Step
from alteron.storage.hashing import hash_value
from alteron.task.inputs import Texts

# Each follow-up is checked, stored and given to both models whole, so a text beyond this gets only a few.
_LONGEST_FOR_ALL = 100_000  # characters


@dataclass(frozen=True, slots=True)
class SkippedVariant:
    """A variant of a relation that gave no follow-up for a source, with the step that refused it and the reason."""

    variant: str
    step: Step
    reason: str


@dataclass(frozen=True)
class Preview:
    """What `alteron relations try` shows: one relation's follow-ups or skips for one input, under each label tried."""

    expectation: Expectation
    texts: Texts
    results: Mapping[str, Sequence[Followup | SkippedVariant]]


def follow_up(relation: Relation, example: Example, seed: int) -> list[Followup | SkippedVariant]:
    """Apply a relation to an example, and return each variant's validated follow-up, or why it has none.

    The randomness depends only on the seed, the relation's id and the texts. Raises whatever the relation raises.
    """
    if skip := _too_long(relation, example):
        return [SkippedVariant("", "transform", skip.reason)]
    outcome = relation.transform(example, Random(hash_value([seed, relation.mr_id, example.texts])))
    results: list[Followup | SkippedVariant] = []
    for variant, edits in checked_variants(outcome).items():
        if isinstance(edits, Skip):
            results.append(SkippedVariant(variant, "transform", edits.reason))
            continue
        followup = apply_edits(example.texts, edits, variant)
        skip = _shared_validation(relation, example, followup) or checked_skip(relation.validate(example, followup))
        results.append(SkippedVariant(variant, "validate", skip.reason) if skip else followup)
    return results


def _too_long(relation: Relation, example: Example) -> Skip | None:
    """Return a Skip if a text is too long to parse, or to be worth a built-in relation that only warns."""
    if relation.entry.parsed and not can_parse(example.texts):
        return Skip(f"a text of over {LONGEST_PARSED:,} characters is not parsed")
    only_warns = relation.built_in and relation.entry.severity != "hard-fail"
    if only_warns and max(map(len, example.texts)) > _LONGEST_FOR_ALL:
        return Skip(f"a text of over {_LONGEST_FOR_ALL:,} characters gets only the relations that block")
    return None


def _shared_validation(relation: Relation, example: Example, followup: Followup) -> Skip | None:
    """Return a Skip if the edits change nothing, empty a text, touch a protected span or split a character."""
    if followup.texts == example.texts:
        return Skip("nothing changed")
    if not all(map(str.strip, followup.texts)):
        return Skip("a text became empty")
    protected = None if relation.entry.edits_protected else check_protected(example, followup)
    return protected or check_whole_characters(example, followup)
