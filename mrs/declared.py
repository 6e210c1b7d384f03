"""Relations that a registry.yaml declares with `swap` or `template`, and no Python."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from random import Random

from alteron.config.schema import ENGLISH
from alteron.corpus import Edit, Example, Outcome, Skip
from alteron.corpus.entry import PLACEHOLDER, Entry
from alteron.corpus.spans import find_phrases, match_case, phrase_pattern

from .articles import fix_article

Transform = Callable[[Example, Random], Outcome]


def transform_for(entry: Entry) -> Transform:
    return _swap(entry.swap) if entry.swap else _template(entry.template)


def _swap(choices: Mapping[str, Sequence[str]]) -> Transform:
    """Every listed word is replaced, and the same word in the same way, in both texts of a pair."""
    # An accent can be one character or two, in the registry as in the data.
    forms = {unicodedata.normalize(form, word.strip()): word for word in choices for form in ("NFC", "NFD")}
    pattern, listed = phrase_pattern(forms), {form.casefold(): word for form, word in forms.items()}

    def transform(example: Example, rng: Random) -> Outcome:
        chosen: dict[str, str] = {}
        edits = []
        for part, text in enumerate(example.texts):
            done = 0
            for found in find_phrases(pattern, text):
                if word := listed.get(found[0].casefold()):
                    new = chosen.setdefault(word, rng.choice(choices[word]))
                    # A capital that the registry wrote too, as in a brand, says nothing of the new word's case.
                    new = new if found[0] == word else match_case(new, found[0])
                    article = fix_article(text, found.start(), new, part) if example.language == ENGLISH else []
                    edits += [*(edit for edit in article if edit.start >= done), Edit(*found.span(), new, part)]
                    done = found.end()
        if not edits:
            return Skip("none of its words is in the text")
        return {"-to-".join(*chosen.items()) if len(chosen) == 1 else "several": edits}

    return transform


def _template(templates: Sequence[str]) -> Transform:
    def transform(example: Example, rng: Random) -> Outcome:
        before, name, after = PLACEHOLDER.split(rng.choice(templates))
        part = int(name == "hypothesis")
        end = len(example.texts[part])
        return [edit for edit in (Edit(0, 0, before, part), Edit(end, end, after, part)) if edit.replacement]

    return transform
