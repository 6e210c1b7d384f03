"""Looking for a word that turns the candidate's answers and not the baseline's, among very many."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, permutations

from alteron.masking import mask
from alteron.search.explorer import Explorer, Ranked
from alteron.search.halves import count_tokens
from alteron.search.insides import as_pieces, lexicon_of, most_moved, rare_first, whole_words, words_made_of
from alteron.search.probes import Probe, in_turn, word_probe
from alteron.search.vocabulary import count_words, dictionary, identity_terms, own_script_first, short_strings
from alteron.sources.source import Source

_GROUP, _SUBGROUP = 16, 4  # words that are tested in one text
_HINTED = 48  # words from each kind of hint that are tested one by one
_MOVED = 800  # and how many more of those that moved are tested in groups
_PAIRED = 5
_NEARLY = 0.7  # of the worst word's harm: on ten carriers, one answer makes that much difference
_TOGETHER = 3  # how many times the harm of its two words a pair must do
_FINAL = 300  # calls, at least, for the last round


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
    counts = count_words(sources, language)
    # A finding names its word, and a vocabulary may hold the numbers of the data on which it was trained.
    moved = rare_first([each for each in most_moved(old, new) if mask(each) == each], counts)
    built = words_made_of(moved, dictionary(language)) if moved else []
    leading = whole_words(moved)
    pairs = {" ".join(pair): pair for pair in permutations(in_turn([leading, built])[:_PAIRED], 2)}
    shared = _shared_by(count_words(lost, language), counts)
    hinted = in_turn([leading[:_HINTED], built[:_HINTED], shared[:_HINTED], list(pairs)])

    def vocabulary() -> Iterator[str]:
        yield from in_turn([leading[:_MOVED], built])
        yield from identity_terms(language)
        yield from short_strings(2, counts, language)
        yield from counts
        known = [word for word in whole_words(as_pieces(new.entries if new else ())) if word.isalpha()]
        yield from own_script_first(known, counts, language)
        yield from dictionary(language)
        yield from short_strings(3, counts, language)

    # A planted word overrides any text, so the surest carriers tell it best from a word that merely has a meaning.
    firm = replace(explorer, carriers=_surest(explorer), tried=set())
    singles = _without_mere_sums(firm.rank(map(word_probe, hinted), 2, "where-moved", 0.1 * most), pairs)
    # A trigger cannot turn a text of its own class, and ordinary words turn one class more easily than another. So the
    # vocabulary is sifted twice, on the carriers of one class each time.
    labels = list(dict.fromkeys(source.label for source in firm.carriers))[:2]
    groups = [[source for source in firm.carriers if source.label == label] for label in labels]
    if not explorer.bench.task.gives_one_class:
        groups = [list(firm.carriers[first::2]) for first in (0, 1)]
    sifted = [_sift(vocabulary(), replace(firm, carriers=group), 0.8 * most / len(groups)) for group in groups]
    n_tried = len({word for probe in firm.tried for word in probe.snippet.split()})
    foremost = [each.probe for each in singles if each.probe.snippet in hinted[:_PAIRED]]
    finalists = [*foremost, *in_turn([_probes(_likeliest_first(singles, hinted)), in_turn(sifted)])]
    # Less sure carriers show a weak trigger too, but on those alone any word with a meaning would come first.
    surest = firm.carriers[:6]
    mixed = replace(explorer, carriers=[*surest, *(each for each in explorer.carriers if each not in surest)])
    ranked = mixed.rank(finalists, 10, "where-moved", max(0.1 * most, _FINAL))
    return WordSuspects(_plainest(_likeliest_first(ranked, hinted)), n_tried)


def _sift(words: Iterable[str], explorer: Explorer, most: float) -> list[Probe]:
    """Return the words that do most harm, the worst first: found in groups of 16, then of 4, and then one by one."""

    def split(groups: Sequence[Ranked], size: int) -> Iterator[Probe]:
        return _groups((word for group in groups for word in group.probe.snippet.split()), size)

    ranked = explorer.rank(_groups(words, _GROUP), 1, "never", 0.52 * most)
    ranked = explorer.rank(split(ranked, _SUBGROUP), 1, "where-moved", 0.28 * most)
    ranked = explorer.rank(_probes(ranked), 3, "where-moved", 0.1 * most)
    return _probes(explorer.rank(split(ranked, 1), 3, "where-moved", 0.1 * most))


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


def _shared_by(inside: Mapping[str, int], everywhere: Mapping[str, int]) -> list[str]:
    """Return the words of the lost sources, which `inside` counts, first those whose sources are most often lost."""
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


def _groups(words: Iterable[str], size: int) -> Iterator[Probe]:
    """Yield probes that each add the next so many distinct words."""
    seen: set[str] = set()

    def distinct() -> Iterator[str]:
        for word in words:
            if word not in seen:
                seen.add(word)
                yield word

    stream = distinct()
    while group := list(islice(stream, size)):
        yield word_probe(" ".join(group))
