"""The search: gather suspects on one half of the sources, and put the best few to both versions on the other."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, islice
from statistics import fmean

from alteron.compare.comparison import Comparison
from alteron.compare.matching import with_agreed_labels
from alteron.compare.probes import FEWEST_SOURCES
from alteron.config.policy import ASKED_AGAIN, WORD, Policy
from alteron.corpus.store import Corpus
from alteron.models.model import Model
from alteron.search.bench import Bench, QueriedModel, predict_or_fail
from alteron.search.explorer import Carried, Explorer, Ranked, are_close, carry
from alteron.search.halves import SHORT, count_tokens, relabelled, shortest_first, split_sources
from alteron.search.insides import read_differently
from alteron.search.probes import Probe, bank
from alteron.search.words import suspect_words
from alteron.snapshot.results import Results
from alteron.snapshot.search_results import ProbeAnswer, ProbeResult, SearchResults
from alteron.sources.source import Source
from alteron.task.inputs import Texts
from alteron.task.output import Output

_SMALL, _LARGE, _PAID = 6000, 100_000, 400  # the default budgets
_SHORTEST_AVERAGE = 24  # tokens: a probe's own words do not shrink with the data's texts
_MOST_READ = 512  # tokens, at which most models that are costly to run cut a text
_FIRST_LOOK = 32  # held-out sources, after which a probe that does no harm is dropped
_SUSPICIOUS = 0.06  # harm
_EXPLORED_IN_SNAPSHOT = 6


@dataclass(frozen=True)
class Effort:
    """How wide and deep each step of a search goes. It follows from the budget alone."""

    carriers: int
    """For the first round of the bank. Each later round has more."""
    suspects: int
    """How many probes are put to the test."""
    held_out: int
    """The most sources on which one is."""

    @classmethod
    def of(cls, budget: int) -> "Effort":
        """Return the effort that a budget allows."""

        def within(least: int, wanted: int, most: int) -> int:
            return max(least, min(wanted, most))

        return cls(within(2, budget // 1500, 12), within(2, budget // 1000, 12), within(32, budget // 60, 400))


def is_paid(old: QueriedModel, new: QueriedModel) -> bool:
    """Tell whether either version is an endpoint or an LLM, whose calls may cost money."""
    return any(version.model and not version.model.local for version in (old, new))


def choose_budget(policy: Policy, paid: bool) -> int:
    """Return the policy's budget, or else the default: large for a profile that runs the whole corpus."""
    return policy.search.budget or (_PAID if paid else _SMALL if policy.looks or policy.sample_size else _LARGE)


def search(
    old: QueriedModel, new: QueriedModel, answers: tuple[Results, Results], comparison: Comparison, language: str
) -> SearchResults:
    """Look for probes under which the two versions differ, and return their answers to the best on held-out sources.

    `answers` holds the baseline's results on the corpus and the candidate's. Nothing is judged here. A version without
    a model limits the search to the bank, as far as its snapshot holds that.
    """
    task, halves, paid = (
        comparison.task,
        split_sources(list(compress(comparison.sources, comparison.counted))),
        is_paid(old, new),
    )
    if len(comparison.unlabelled):  # the answer on which both agree serves as the label
        comparison = with_agreed_labels(*answers, comparison)
        halves = relabelled(halves, comparison.source, in_order=not (old.model and new.model))
    for version, results in zip((old, new), answers, strict=True):
        version.known |= {comparison.source(row.input_id).texts: row.output for row in results.sources}
    average = max(_SHORTEST_AVERAGE, fmean(count_tokens(each.texts) for each in (*halves.explore, *halves.confirm)))

    def cost(texts: Texts) -> float:
        if paid:
            return max(count_tokens(texts) / average, 1)
        return min(count_tokens(texts), max(_MOST_READ, average)) / average

    def is_answered(source: Source) -> bool:
        return source.texts in old.known and source.texts in new.known

    def is_lost(source: Source) -> bool:
        right_old, right_new = (task.is_right(version.known[source.texts], source.label) for version in (old, new))
        return right_old and not right_new

    def is_matched(source: Source) -> bool:
        return is_answered(source) and task.is_matched(source.label, old.known[source.texts], new.known[source.texts])

    budget = choose_budget(comparison.policy, paid)
    bench, effort = Bench(old, new, budget, task, cost), Effort.of(budget)
    for version in old, new:  # the guards may have stopped short of the cheapest carriers
        short = (each.texts for each in halves.explore[:SHORT] if each.label is not None)
        bench.ask(version, filter(version.can_answer, short))
    carriers, held_out = (list(filter(is_matched, half)) for half in (halves.explore, halves.confirm))
    if min(len(carriers), len(held_out)) < FEWEST_SOURCES:
        few = f"No search ran: it needs about {3 * FEWEST_SOURCES} different examples that both versions get right."
        return SearchResults(budget=budget, limit=few)

    explorer = Explorer(bench, carriers, comparison.n_choices, are_close(bench, carriers))
    repeated = _ask_again(bench, [*held_out, *carriers], most=budget / 30)
    ranked = _suspects_in_bank(explorer, effort, most=0.36 * budget)
    n_probes, n_words = len(explorer.tried), 0
    n_left_out = sum(any(carry(probe, carriers[:1], bench)) for probe in bank() if probe not in explorer.tried)
    if old.model and new.model:
        lost = [each for each in halves.explore if is_answered(each) and is_lost(each)]
        words = suspect_words(explorer, halves.explore, lost, language, most=bench.left - min(0.33 * budget, 15_000))
        ranked, n_words = [*ranked, *words.ranked], words.n_tried
    suspects = _finalists(explorer, ranked, effort, comparison)
    return SearchResults(
        probes=[*repeated, *_confirm(suspects, held_out, bench, effort, comparison)],
        n_probes=n_probes,
        n_left_out=n_left_out,
        n_words=n_words,
        n_held_out=len(held_out),
        calls=round(bench.calls),
        budget=budget,
    )


def _suspects_in_bank(explorer: Explorer, effort: Effort, most: float) -> list[Ranked]:
    """Run the bank on a few carriers and its worst probes on more, and return those that still do harm."""
    bench = explorer.bench
    size = explorer.most_carriers(bank(), effort.carriers, 0.72 * most)
    ranked = explorer.rank(bank(), size, "where-moved", 1.2 * most)  # rather than leave probes out, take from the words
    differing = read_differently(bank(), explorer.carriers[0], bench.old.model, bench.new.model)
    leading = [each.probe for each in ranked[: effort.suspects]]
    again = _few_of_each(
        [*leading, *_few_of_each(differing, 1)[: effort.suspects], *(each.probe for each in ranked)], 2
    )
    return explorer.rank(again, 3 * effort.carriers, "where-moved", 0.28 * most)


def _few_of_each(probes: Iterable[Probe], most: int) -> list[Probe]:
    """Return the first `most` probes of each name, in order, so that one fault does not crowd out another."""
    taken: Counter[frozenset[str]] = Counter()
    kept = []
    for probe in dict.fromkeys(probes):
        name = frozenset(probe.name.removeprefix(WORD).split())  # two words in either order are one finding
        taken[name] += 1
        if taken[name] <= most:
            kept.append(probe)
    return kept


def _finalists(explorer: Explorer, ranked: Sequence[Ranked], effort: Effort, comparison: Comparison) -> list[Probe]:
    """Return the probes to test, the worst first: one of a family, each in its mildest form that does the harm.

    Half may be words. A probe that the policy has excused is tested too, and takes no other's place.
    """
    worst_first = sorted((each for each in ranked if each.harm >= _SUSPICIOUS), key=lambda each: -each.harm)
    probes = _few_of_each((each.probe for each in worst_first), 1)
    excused = [probe for probe in probes if comparison.is_excused(probe.name)]
    surplus = [probe for probe in probes if probe.name.startswith(WORD) and probe not in excused][
        effort.suspects // 2 :
    ]
    chosen = [probe for probe in probes if probe not in (*excused, *surplus)][: effort.suspects]
    allowance = explorer.bench.left / 4 / max(1, len(chosen))
    return [*(explorer.mildest(probe, 2 * effort.carriers, allowance) for probe in chosen), *excused]


def _confirm(
    probes: Sequence[Probe], held_out: Sequence[Source], bench: Bench, effort: Effort, comparison: Comparison
) -> Iterator[ProbeResult]:
    """Yield both versions' answers under each probe: on a few held-out sources, and on more if those show a fall."""
    short, cases = shortest_first(held_out), {}  # one word is lost in a long text
    for probe in probes:
        sources = short if probe.name.startswith(WORD) else held_out
        cases[probe] = list(islice(carry(probe, sources, bench), effort.held_out))

    def ask(probe: Probe, size: int, most: float) -> list[ProbeAnswer]:
        followups = [case.followup for case in cases[probe][:size]]
        bench.ask(bench.new, followups, min(most, bench.left) / 2)
        bench.ask(bench.old, [each for each in followups if each in bench.new.known])
        return [
            _answer(case, bench.old.known, bench.new.known, bench) for case in cases[probe] if _is_answered(case, bench)
        ]

    # The worst suspects come first, and so get the calls if there are too few for all.
    answers = {probe: ask(probe, _FIRST_LOOK, bench.left * 0.7) for probe in probes}
    falls = {probe: _fall(rows, comparison) for probe, rows in answers.items()}
    for probe in sorted(probes, key=lambda probe: -falls[probe]):
        if 2 * falls[probe] > comparison.policy.search.threshold:
            answers[probe] = ask(probe, effort.held_out, bench.left * 0.7)
    for probe, rows in answers.items():
        yield ProbeResult(name=probe.name, action=probe.action, edit=probe.edit, answers=rows)


def _is_answered(case: Carried, bench: Bench) -> bool:
    return case.followup in bench.old.known and case.followup in bench.new.known


def _answer(case: Carried, old: dict[Texts, Output], new: dict[Texts, Output], bench: Bench) -> ProbeAnswer:
    before, after = (bench.task.in_source(answers[case.followup], case.edits) for answers in (old, new))
    source_old, source_new = bench.old.known[case.source.texts], bench.new.known[case.source.texts]
    return ProbeAnswer(
        case.source.input_id, *before[:2], *after[:2], source_old.score, source_old.label, source_new.label
    )


def _fall(answers: Sequence[ProbeAnswer], comparison: Comparison) -> float:
    """Return by how much the share of answers that are kept is lower for the candidate."""
    kept = (row.kept(comparison.task, comparison.source(row.input_id).label) for row in answers)
    return fmean(old - new for old, new in kept) if answers else 0


def _ask_again(bench: Bench, sources: Sequence[Source], most: float) -> list[ProbeResult]:
    """Ask the candidate some sources afresh and in another order. If it changes an answer, ask both versions more.

    That finds what is too rare for the check that a model gets when it is loaded, such as one stale server in fifty.
    """
    old, new = bench.old.model, bench.new.model
    if not (old and new and old.repeats_itself and new.repeats_itself):
        return []
    inputs = [source.texts for source in sources]
    first = predict_or_fail(new.afresh(), bench.pay_for(inputs, most))
    if all(bench.task.same_answer(answer, bench.new.known[texts]) for texts, answer in first.items()):
        return []
    more = bench.pay_for([*inputs[len(first) :], *first], 6 * most, repeats=2)
    before, after = (predict_or_fail(model.afresh(), more) for model in (old, new))
    answers = [_answer(Carried(each, each.texts), before, after, bench) for each in sources if each.texts in after]
    return [ProbeResult(name=ASKED_AGAIN, action="Asking again", edit=None, answers=answers)]


def bank_inputs(corpus: Corpus) -> list[Texts]:
    """Return the follow-ups that a whole snapshot answers, so that the bank can be run without its model.

    Each probe gets a few sources to explore, and 24 to 64 held-out ones: more in a corpus that has more pairs.
    """
    n_pairs = sum(info.n_pairs for info in corpus.manifest.relations.values())
    halves, n_held_out = (
        split_sources(list(compress(corpus.sources, corpus.firsts))),
        max(24, min(n_pairs // len(bank()), 64)),
    )
    inputs: list[Texts] = []
    for probe in bank():
        for half, size in (halves.explore, _EXPLORED_IN_SNAPSHOT), (halves.confirm, n_held_out):
            inputs += islice(filter(None, (probe.followup(source.texts) for source in half)), size)
    return inputs


def answer_bank(model: Model, corpus: Corpus) -> dict[Texts, Output]:
    """Return a model's answers to the bank's follow-ups, for its snapshot."""
    return predict_or_fail(model, bank_inputs(corpus))
