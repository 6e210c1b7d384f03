"""The same words in upper or title case, and in lower case."""

from random import Random

from alteron.corpus import Example, Followup, Outcome, Skip
from alteron.task.labels import is_neutral
from alteron.task.tasks import TASKS

from ...sentiment.labels import side_of
from ..case_clues import is_shouted
from ..sites import all_words, rewrite_words

_ALSO_WORDS = ("US", "IT", "WHO")
# Turkish and Azerbaijani keep the dot of an i, or its absence, in either case.
_TURKIC = ("tr", "az")
_TURKIC_UPPER, _TURKIC_LOWER = str.maketrans("iı", "İI"), str.maketrans("İI", "iı")


def _upper(text: str, language: str) -> str:
    return (text.translate(_TURKIC_UPPER) if language in _TURKIC else text).upper()


def _lower(text: str, language: str) -> str:
    return (text.translate(_TURKIC_LOWER) if language in _TURKIC else text).lower()


def _title(word: str, language: str) -> str:
    return _upper(word[0], language) + word[1:]


def _may_be_neutral(example: Example) -> bool:
    """Tell whether an example's label may say that it has no sentiment, as "neutral", "none" and "3" may."""
    if TASKS[example.task].labels_are_opinions:
        return isinstance(side_of(example.label), Skip)
    return not example.is_pair and is_neutral(example.label)  # a pair's "neutral" says nothing of its tone


def has_wordlike_acronym(example: Example) -> bool:
    """Tell whether an example has an acronym, such as "US", that is another word in lower case."""
    return any(word[0] in _ALSO_WORDS and not is_shouted(word.string) for _, word in all_words(example))


def transform(example: Example, rng: Random) -> Outcome:
    """Return the variants "upper" and "lower", with every editable word in that case.

    Shouting can give a neutral text a sentiment, so a text that may be neutral gets "title", with a capital on each
    word, in place of "upper". "lower" is skipped where an acronym such as "US" would become another word.
    """
    language = example.language
    if language not in _TURKIC and any("ı" in text or "İ" in text for text in example.texts):
        return Skip("Turkish pairs its dotted and dotless i in another way")
    lower = rewrite_words(example, lambda word: _lower(word, language)) or Skip("nothing to put in lower case")
    if has_wordlike_acronym(example):
        lower = Skip("an acronym would read as another word")
    if _may_be_neutral(example):
        title = rewrite_words(example, lambda word: _title(word, language)) or Skip("nothing to put in title case")
        return {"title": title, "lower": lower}
    upper = rewrite_words(example, lambda word: _upper(word, language)) or Skip("nothing to put in upper case")
    return {"upper": upper, "lower": lower}


def validate(example: Example, followup: Followup) -> Skip | None:
    """Reject a follow-up that differs from its source in more than case."""
    for old, new in zip(example.texts, followup.texts, strict=True):
        if _lower(old, example.language).casefold() != _lower(new, example.language).casefold():
            return Skip("more than the case changed")
    return None
