"""A labelled person or place gets another name of its kind."""

from random import Random

from alteron.corpus import Edit, Example, Outcome, Skip
from alteron.task.entities import Span, spans_in

from ..names.known_names import GIVEN_NAMES, REPLACEMENTS, SURNAMES
from ..names.known_places import PLACES

_PERSON, _PLACE = ("per", "person", "name"), ("loc", "location", "gpe", "city", "country", "place")
_NAMES = [name for genders in REPLACEMENTS.values() for names in genders.values() for name in names]


def transform(example: Example, rng: Random) -> Outcome:
    """Give one labelled person or place another name, wherever it is labelled so. Skips if none has a stand-in."""
    mentions = [(example.text[span.start : span.end], span) for span in spans_in(example.label or "[]")]
    whole = [(name, span.label) for name, span in mentions if _is_labelled_throughout(name, example.text, mentions)]
    choices = {(name, kind): _stand_ins(name, kind) for name, kind in whole}
    if not (named := [key for key, others in choices.items() if others]):
        return Skip("no labelled person or place has a stand-in")
    chosen = rng.choice(named)
    new = rng.choice(choices[chosen])
    edits = [Edit(span.start, span.end, new) for name, span in mentions if (name, span.label) == chosen]
    return {chosen[1]: edits}


def _is_labelled_throughout(name: str, text: str, mentions: list[tuple[str, Span]]) -> bool:
    """Tell whether a name's words occur only where it is labelled, so that no mention would keep the old one."""
    n_labelled = sum(other == name for other, _ in mentions)
    return all(text.lower().count(word) == n_labelled for word in name.lower().split())


def _stand_ins(name: str, kind: str) -> list[str]:
    """Return the names that could replace one: a place of like size, or a person's name of the same form."""
    words = name.split()
    others: list[str] = []
    if kind in _PLACE and name.lower() in PLACES:
        others = PLACES[name.lower()][0]
    elif kind in _PERSON and len(words) <= 2 and all(word.isalpha() for word in words):
        known = GIVEN_NAMES.get(words[0].lower())
        if not (known or words[-1].lower() in SURNAMES):  # "God" and "the Pope" are labelled as persons too
            return []
        names = [each for genders in REPLACEMENTS.values() for each in genders.get(known[1], ())] if known else _NAMES
        others = [" ".join(each) if len(words) == 2 else each[0 if known else 1] for each in names]
    style = str.upper if name.isupper() else str.lower if name.islower() else str
    return [style(other) for other in others if other.lower() != name.lower()]
