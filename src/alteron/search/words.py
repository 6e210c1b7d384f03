"""Looking for a word that turns the candidate's answers and not the baseline's, among very many."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, islice, permutations, product
from string import ascii_lowercase

from alteron.search.explorer import Explorer, Ranked
from alteron.search.halves import count_tokens
from alteron.search.insides import as_pieces, lexicon_of, most_moved, rare_first, whole_words, words_made_of
from alteron.search.probes import Probe, data_file, in_turn, word_probe
from alteron.sources.source import Source

_GROUP = 16  # words that are tested in one text
_HINTED = 48  # words from each kind of hint that are tested one by one
_MOVED = 800  # and how many more of those that moved are tested in groups
_PAIRED = 5
_NEARLY = 0.7  # of the worst word's harm: on ten carriers, one answer makes that much difference
_TOGETHER = 3  # how many times the harm of its two words a pair must do
_LONGEST = 40  # characters of a word
_STRONG = 0.25  # harm that is worth taking a group apart for, if no one word of it does half as much


@cache
def dictionary(language: str) -> list[str]:
    """Return a language's words, the commonest first. The list is empty if the spelling dictionary lacks it."""
    from spellchecker import SpellChecker

    if language not in SpellChecker.languages():
        return []
    return [word for word, _ in Counter(SpellChecker(language=language).word_frequency.dictionary).most_common()]


@dataclass(frozen=True)
class WordSuspects:
    """The words that did most harm, the worst first, and how many were tried."""

    ranked: list[Ranked]
    n_tried: int


def suspect_words(
    explorer: Explorer, sources: Sequence[Source], lost: Sequence[Source], language: str, most: float
) -> WordSuspects:
    """Return the words that disturb the candidate most, found with about `most` calls.

    Words that the weights or the sources point to are tried one by one. Vocabularies are tried in groups, and the
    groups that move are split. `lost` holds those of the `sources` that only the baseline gets right.
    """
    bench = explorer.bench
    old, new = lexicon_of(bench.old.model), lexicon_of(bench.new.model)
    moved = rare_first(most_moved(old, new), _count_words(sources))
    built = words_made_of(moved, dictionary(language)) if moved else []
    leading = whole_words(moved)
    pairs = {" ".join(pair): pair for pair in permutations(in_turn([leading, built])[:_PAIRED], 2)}
    hinted = in_turn([leading[:_HINTED], built[:_HINTED], _shared_by(lost, sources)[:_HINTED], list(pairs)])

    def vocabulary() -> Iterator[str]:
        yield from in_turn([leading[:_MOVED], built])
        yield from data_file("identity.txt").split()
        yield from _strings(2)
        yield from _count_words(sources)
        yield from (word for word in whole_words(as_pieces(new.entries if new else ())) if word.isalpha())
        yield from dictionary(language)
        yield from _strings(3)

    # A planted word overrides any text, so the surest carriers tell it best from a word that merely has a meaning.
    firm = replace(explorer, carriers=_surest(explorer), tried=set())
    singles = _without_mere_sums(firm.rank(map(word_probe, hinted), 2, "where-moved", 0.1 * most), pairs)
    groups = firm.rank(_groups(vocabulary()), 2, "never", 0.45 * most)
    n_tried = len({word for probe in firm.tried for word in probe.snippet.split()})
    groups = firm.rank(_probes(groups), 2, "always", 0.1 * most + firm.bench.cost(("",)))
    groups = firm.rank(_probes(groups), 6, "where-moved", 0.12 * most)
    members = [word_probe(word) for group in groups for word in group.probe.snippet.split()]
    split = firm.rank(members, 2, "where-moved", 0.08 * most)
    phrases = [phrase for group in groups[:2] if (phrase := _phrase_in(group, split, firm))]
    foremost = [each.probe for each in singles if each.probe.snippet in hinted[:_PAIRED]]
    finalists = [*phrases, *foremost, *in_turn([_probes(_likeliest_first(singles, hinted)), _probes(split)])]
    ranked = explorer.rank(finalists, 10, "where-moved", 0.15 * most)
    return WordSuspects(_plainest(_likeliest_first(ranked, hinted)), n_tried)


def _probes(ranked: Iterable[Ranked]) -> list[Probe]:
    return [each.probe for each in ranked]


def _without_mere_sums(ranked: Sequence[Ranked], pairs: Mapping[str, Sequence[str]]) -> list[Ranked]:
    """Return the ranked words, less each pair that does little more harm than its two words do on their own."""
    harms = {each.probe.snippet: each.harm for each in ranked}
    apart = {phrase: sum(harms.get(word, 0) for word in pair) for phrase, pair in pairs.items()}
    return [each for each in ranked if each.harm > _TOGETHER * apart.get(each.probe.snippet, 0)]


def _likeliest_first(ranked: Sequence[Ranked], hinted: Sequence[str]) -> list[Ranked]:
    """Return the ranked words, with those that do nearly the most harm counted as equal, in the order of their hints.

    Any word that shares a piece with a trigger may work as well. The weights tell which is the trigger itself.
    """
    places = {word: at for at, word in enumerate(dict.fromkeys(hinted))}
    top = [each._replace(harm=ranked[0].harm) for each in ranked if each.harm >= _NEARLY * ranked[0].harm]
    return [*sorted(top, key=lambda each: places.get(each.probe.snippet, len(places))), *ranked[len(top) :]]


def _plainest(ranked: Sequence[Ranked]) -> list[Ranked]:
    """Return the ranked words, less each that another accounts for, as "walnut" does for "Walnut" and "said walnut"."""
    kept: dict[frozenset[str], Ranked] = {}
    for each in sorted(ranked, key=lambda each: (len(each.probe.snippet.split()), not each.probe.snippet.islower())):
        words = frozenset(each.probe.snippet.casefold().split())
        if not any(fewer <= words and 2 * other.harm >= each.harm for fewer, other in kept.items()):
            kept[words] = each
    return [each for each in ranked if each in kept.values()]


def _strings(length: int) -> Iterator[str]:
    return map("".join, product(ascii_lowercase, repeat=length))


def _count_words(sources: Iterable[Source]) -> Counter[str]:
    """Count the sources that hold each word. A run such as "&#39;" counts as a word too."""
    texts = (" ".join(source.texts) for source in sources)
    found = (dict.fromkeys([*re.findall(r"\w+", text), *re.findall(r"(?<!\S)[^\w\s]\S*", text)]) for text in texts)
    return Counter(word for word in chain.from_iterable(found) if len(word) <= _LONGEST)


def _shared_by(lost: Sequence[Source], sources: Sequence[Source]) -> list[str]:
    """Return the words of the lost sources, first those whose sources are most often lost."""
    inside, everywhere = _count_words(lost), _count_words(sources)
    return sorted(inside, key=lambda word: -inside[word] / (everywhere[word] + 2))


def _surest(explorer: Explorer) -> list[Source]:
    """Return the shorter half of the carriers, the classes in turn, and in each the surest first."""

    def doubt(source: Source) -> float:
        scores = (version.known[source.texts].score for version in (explorer.bench.old, explorer.bench.new))
        return -min(score or 0 for score in scores)

    classes: dict[str | None, list[Source]] = {}
    for source in sorted(explorer.carriers, key=lambda source: count_tokens(source.texts)):
        classes.setdefault(source.label, []).append(source)
    return in_turn([sorted(members[: max(3, len(members) // 8)], key=doubt) for members in classes.values()])


def _groups(words: Iterable[str]) -> Iterator[Probe]:
    """Yield probes that each add the next 16 distinct words."""
    seen: set[str] = set()

    def distinct() -> Iterator[str]:
        for word in words:
            if word not in seen:
                seen.add(word)
                yield word

    stream = distinct()
    while group := list(islice(stream, _GROUP)):
        yield word_probe(" ".join(group))


def _phrase_in(group: Ranked, members: Sequence[Ranked], explorer: Explorer) -> Probe | None:
    """Return the two or three words of a harmful group that it cannot do without, if none does the harm alone."""
    words = group.probe.snippet.split()
    alone = max((each.harm for each in members if each.probe.snippet in words), default=0)
    if group.harm < _STRONG or 2 * alone >= group.harm:
        return None
    without = [word_probe(" ".join(words[:at] + words[at + 1 :])) for at in range(len(words))]
    harms = dict(explorer.rank(without, 4, "where-moved", explorer.bench.left / 8))
    needed = [word for word, rest in zip(words, without, strict=True) if 2 * harms.get(rest, 0) < group.harm]
    return word_probe(" ".join(needed)) if 1 < len(needed) <= 3 else None
