"""Noticing that texts are not in the language that the relations assume."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from alteron.config.params import CorpusParams
from alteron.errors import AlteronError, excerpt, listing
from alteron.relations.dictionaries import word_counts
from alteron.relations.spans import words
from alteron.sources.source import Source

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

SEVERAL_LANGUAGES = "mul"  # ISO 639's code

_SAMPLE = 200  # sources
_READ = 500  # characters of each text
_LISTED = 0.75  # of a text's letters: with so many in the dictionary's words, it is in that language
_SURE = 0.5  # the identifier's probability
_FEWEST_BYTES = 100  # in all the foreign texts: fewer could be a name or two
_MANY, _MOST = 0.2, 0.5  # shares of the texts
_NO_LANGUAGE = "zxx"
# The identifier tells these apart, though not on short texts, and people give them one code.
_VARIETIES = {"ary": "ar", "arz": "ar", "wuu": "zh", "yue": "zh", "pcm": "en", "nb": "no", "nn": "no"}
_VARIETIES |= {"bs": "hr", "sr": "hr", "ms": "id"}


def check_language(sources: Sequence[Source], params: CorpusParams) -> str | None:
    """Return a warning if many of the sources are in another language than `params` has, and otherwise None.

    Fails if most are and the user named no language, since English was then only assumed.
    """
    if params.language == SEVERAL_LANGUAGES:
        return None
    step = max(1, len(sources) // _SAMPLE)
    texts = [text for text in map(_plain_words, sources[::step]) if text]
    foreign = _foreign_texts(texts, params.language)
    if len(foreign) <= _MANY * len(texts) or sum(len(text.encode()) for text, _ in foreign) < _FEWEST_BYTES:
        return None
    languages = Counter(language for _, language in foreign)
    [(commonest, n_commonest)] = languages.most_common(1)
    is_most = len(foreign) > _MOST * len(texts)
    code = commonest if is_most and n_commonest > _MOST * len(foreign) else SEVERAL_LANGUAGES
    example = next(text for text, language in foreign if language == commonest)
    names = listing((language for language, _ in languages.most_common()), most=3)
    found = (
        f"{len(foreign)} of {len(texts)} sampled texts seem to be in {names} and not in {params.language}, "
        f"such as {excerpt(example, 50)}."
    )
    fix = f"Give --language {code}, or in params.yaml `language: {code}` under `corpus`."
    if "language" in params.model_fields_set or not is_most:
        return f"{found} Rules for {params.language} may spoil them. {fix}"
    raise AlteronError(f"{found} Rules for English would spoil them. {fix} If they are English, give --language en.")


def _plain_words(source: Source) -> str:
    """Return the first words of a source, without its numbers, addresses, markup and punctuation."""
    found = (word[0] for text in source.texts for word in words(text[:_READ]))
    return " ".join(word for word in found if not word.isnumeric())


def _foreign_texts(texts: Sequence[str], language: str) -> list[tuple[str, str]]:
    """Return the texts that are surely in another language, each with that language's code.

    The dictionary is asked first. It knows short and templated texts better, and mostly saves loading the identifier.
    """
    doubtful = [text for text in texts if _listed_share(text, language) < _LISTED]
    if len(doubtful) <= _MANY * len(texts) or sum(len(text.encode()) for text in doubtful) < _FEWEST_BYTES:
        return []
    expected = _VARIETIES.get(language, language)
    if expected not in _identifier().labels:
        return []
    identified = ((text, _identify(text)) for text in doubtful)
    return [(text, found) for text, found in identified if found not in (expected, _NO_LANGUAGE)]


def _listed_share(text: str, language: str) -> float:
    """Return the share of a text's letters that are in words of the language's dictionary."""
    found, listed = text.lower().replace("’", "'").split(), word_counts(language)
    return sum(len(word) for word in found if word in listed) / sum(map(len, found))


def _identify(text: str) -> str:
    """Return the code of a text's language, or that of no language if the identifier is unsure."""
    chances: dict[str, float] = {}
    for variety, chance in _identifier().rank(text):
        language = _VARIETIES.get(variety, variety)
        chances[language] = chances.get(language, 0) + chance
    likeliest = max(chances, key=chances.__getitem__)
    return likeliest if chances[likeliest] >= _SURE else _NO_LANGUAGE


@cache
def _identifier() -> LanguageIdentifier:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
