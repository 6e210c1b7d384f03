"""Relations that a registry.yaml declares with `swap`, `template` or `edit`, and no Python."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from random import Random

import regex

from alteron.config.schema import ENGLISH
from alteron.corpus import Edit, Example, Outcome, Skip
from alteron.relations.entry import PLACEHOLDER, RelationEntry
from alteron.relations.spans import find_phrases, match_case, phrase_pattern

from .articles import fix_article

Transform = Callable[[Example, Random], Outcome]

_WITHIN_NUMBER = regex.compile(r"(?<=\d)[.,:]\d|(?<=\d[.,:])\d")
_SENTENCE_START = regex.compile(r"(?<=(?:^|[.!?]\s)\s*)")


def transform_for(entry: RelationEntry) -> Transform:
    """Return the `transform` function of an entry that has an `edit`, a `swap` table or a `template` list."""
    if edit := entry.edit:
        return lambda example, rng: edit.edits(example.texts) or Skip("the edit changes nothing")
    return _swap(entry.swap) if entry.swap else _template(entry.template)


def _swap(choices: Mapping[str, Sequence[str]]) -> Transform:
    """Return a `transform` that replaces every listed word, and the same word in the same way in both texts."""
    forms = {form: word for word in choices for form in _forms(word)}
    pattern = phrase_pattern(forms)
    listed = {form.casefold(): word for form, word in forms.items()}

    def transform(example: Example, rng: Random) -> Outcome:
        chosen: dict[str, str] = {}
        edits = []
        for part, text in enumerate(example.texts):
            edited_to = 0
            for found in find_phrases(pattern, text):
                if (word := listed.get(found[0].casefold())) and _is_meant(word, found):
                    new = _in_case(chosen.setdefault(word, rng.choice(choices[word])), word, found)
                    if example.language == ENGLISH:
                        edits += [
                            edit for edit in fix_article(text, found.start(), new, part) if edit.start >= edited_to
                        ]
                    edits.append(Edit(*found.span(), new, part))
                    edited_to = found.end()
        if not edits:
            return Skip("none of its words is in the text")
        if len(chosen) > 1:
            return {"several": edits}
        [(word, new)] = chosen.items()
        return {f"{word}-to-{new}": edits}

    return transform


def _forms(word: str) -> list[str]:
    """Return a word's spellings: with an accent as one character or two, and an apostrophe straight or curly."""
    spellings = (regex.sub("['’]", mark, word.strip()) for mark in "'’")
    return [unicodedata.normalize(form, spelling) for spelling in spellings for form in ("NFC", "NFD")]


def _is_meant(word: str, found: regex.Match[str]) -> bool:
    """Tell whether a match is the listed word. A listed "US" is not "us", nor a listed "50" the end of "3.50"."""
    if word != word.lower() and found[0] not in _forms(word) + _forms(word.upper()):
        return False
    return not any(_WITHIN_NUMBER.match(found.string, at) for at in found.span())


def _in_case(new: str, word: str, found: regex.Match[str]) -> str:
    """Return `new` with the capitals of the match that it replaces.

    A capital that the registry wrote too, as in a brand, passes to the new word only at the start of a sentence.
    """
    if found[0] not in _forms(word):
        return match_case(new, found[0])
    return match_case(new, found[0][0]) if _SENTENCE_START.match(found.string, found.start()) else new


def _template(templates: Sequence[str]) -> Transform:
    """Return a `transform` that puts the words of a random template around the text that it names."""

    def transform(example: Example, rng: Random) -> Outcome:
        before, name, after = PLACEHOLDER.split(rng.choice(templates))
        part = 1 if name in ("hypothesis", "text_pair") else 0
        if part >= len(example.texts):
            return Skip("the input is one text")
        end = len(example.texts[part])
        return [edit for edit in (Edit(0, 0, before, part), Edit(end, end, after, part)) if edit.replacement]

    return transform
