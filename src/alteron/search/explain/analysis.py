"""From cases and two models to an explanation."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np

from alteron.errors import count
from alteron.masking import private_spans
from alteron.models.model import Model
from alteron.search.bench import Bench
from alteron.search.explain.cases import Case
from alteron.search.explain.causes import find_causes
from alteron.search.explain.experiments import CauseTester
from alteron.search.explain.findings import Cause, Explanation, RelationCounts, ShrunkExample
from alteron.search.explain.groups import TraitMatrix
from alteron.search.explain.shrink import Reduction, shrink
from alteron.search.explain.tokenizers import Tokenizer, TokenizerPair
from alteron.search.explain.traits import traits_of
from alteron.search.explain.wording import describe
from alteron.search.probes import in_turn

_MOST_SHRUNK = 40
_UNSHRUNK = 6  # failures shown as they are, where none can be shrunk


def analyse(
    cases: Sequence[Case],
    contrast: Sequence[Case],
    models: tuple[Model, Model],
    bench: Bench,
    about_people: Collection[str],
    notes: Sequence[str],
) -> Explanation:
    """Return the explanation of the cases that broke: their causes, shrunk examples and tokenizer differences.

    `contrast` is not explained, but a relation is compared with it. `about_people` names the fairness relations, and
    `notes` come first among the explanation's own. A file of answers allows no experiment and no shrinking.
    """
    tokenizers = TokenizerPair(*map(Tokenizer.of, models))
    for tokenizer in filter(None, (tokenizers.old, tokenizers.new)):
        tokenizer.read(list(dict.fromkeys(case.shown for case in cases)))
    can_ask = not any(model.spec.options.predictions for model in models)
    failures = [at for at, case in enumerate(cases) if case.broke]
    causes: list[Cause] = []
    cause_of: dict[int, int] = {}
    if failures:
        for case in cases:
            bench.remember(case.trial, case.old, case.new)
        sources = [
            case for case in (*cases, *contrast) if bench.task.is_matched(case.trial.label, case.old[0], case.new[0])
        ]
        tester = CauseTester(bench if can_ask else None, tokenizers, int(bench.left // 3), sources)
        for suspect in find_causes(TraitMatrix(cases, traits_of(cases, tokenizers), contrast), tester):
            if rows := np.flatnonzero(suspect.group.failures).tolist():
                causes.append(describe(suspect, [cases[at] for at in rows], tokenizers, tester.limit))
                cause_of |= dict.fromkeys(rows, len(causes))
    chosen = _varied(failures, cases, cause_of)
    reductions = shrink([cases[at] for at in chosen], bench, about_people) if can_ask else []
    reductions = reductions or [Reduction(cases[at], cases[at]) for at in chosen[:_UNSHRUNK]]
    return Explanation(
        baseline_version=models[0].spec.version,
        candidate_version=models[1].spec.version,
        headline=_headline(cases, causes),
        tallies=_tallies(cases),
        causes=causes,
        unexplained=len(failures) - len(cause_of),
        tokenizers=list(
            tokenizers.differences([case for case in cases if not any(map(private_spans, case.origin.texts))])
        ),
        examples=[_example(each, cause_of.get(at)) for at, each in zip(chosen, reductions, strict=False)],
        notes=[*notes, *(_caveats(models, bench, tokenizers, reductions, can_ask) if failures else ())],
        calls=round(bench.calls),
        budget=bench.budget,
    )


def _varied(failures: Sequence[int], cases: Sequence[Case], cause_of: Mapping[int, int]) -> list[int]:
    """Return the failures to shrink, taken in turn from each cause and, within it, each relation, largest first."""
    kinds: defaultdict[tuple[float, str], list[int]] = defaultdict(list)
    for at in failures:
        kinds[cause_of.get(at, np.inf), cases[at].mr_id].append(at)
    by_cause: defaultdict[float, list[list[int]]] = defaultdict(list)
    for (cause, _), rows in sorted(kinds.items(), key=lambda item: (item[0][0], -len(item[1]))):
        by_cause[cause].append(rows)
    return in_turn([in_turn(lists) for lists in by_cause.values()])[:_MOST_SHRUNK]


def _example(reduction: Reduction, cause: int | None) -> ShrunkExample:
    case, before = reduction.smallest, reduction.original.trial
    return ShrunkExample(
        mr_id=case.mr_id,
        input_id=case.origin.input_id,
        variant=case.variant,
        cause=cause,
        label=case.trial.label,
        source=case.trial.source,
        followup=case.shown if case.mr_id else (),
        edits=case.trial.edits,
        answers_old=case.old,
        answers_new=case.new,
        original=before.source,
        edits_before=len(before.edits),
        finished=reduction.finished,
    )


def _tallies(cases: Sequence[Case]) -> list[RelationCounts]:
    """Return the counts for each relation and for the sources, with the largest net loss first."""
    by_relation = defaultdict(list)
    for case in cases:
        by_relation[case.mr_id].append(case)
    tallies = (
        RelationCounts(mr_id, len(each), sum(case.broke for case in each), sum(case.fixed for case in each))
        for mr_id, each in by_relation.items()
    )
    return sorted(tallies, key=lambda tally: (tally.fixed - tally.broke, tally.mr_id))


def _headline(cases: Sequence[Case], causes: Sequence[Cause]) -> str:
    pairs = sum(case.broke for case in cases if case.mr_id)
    sources = sum(case.broke for case in cases if not case.mr_id)
    if not (sources or pairs):
        return f"Nothing broke in {count(len(cases), 'case')}."
    broke = " and ".join(count(number, noun) for number, noun in ((pairs, "pair"), (sources, "source")) if number)
    fixed = sum(case.fixed for case in cases)
    fact = f"{broke} broke, and {fixed:,} {'was' if fixed == 1 else 'were'} fixed."
    if any(cause.confirmed for cause in causes):
        return fact
    if causes:
        return f"{fact} No experiment has confirmed a cause. The failures share what follows."
    if sources + pairs > 2 * fixed and sources + pairs >= _MOST_SHRUNK:
        return f"{fact} No shared cause was found, though the loss is large."
    return f"{fact} No shared cause was found: nothing that was tested sets the failures apart."


def _caveats(
    models: Sequence[Model], bench: Bench, tokenizers: TokenizerPair, reductions: Sequence[Reduction], can_ask: bool
) -> Iterator[str]:
    """Yield a note on each thing that limited the analysis: the kind of model, a missing tokenizer, or the budget."""
    for model, version in zip(models, (bench.old, bench.new), strict=True):
        name = model.spec.version
        if model.spec.options.predictions:
            yield (
                f"{name} is a file of answers, which cannot be asked about new inputs, so nothing is shrunk and no "
                "cause is tested. Give the model itself for that."
            )
        elif version.repeats > 1 and can_ask:
            yield f"{name} answers at random, so an answer counts only if {version.repeats} calls agree on it."
    if hidden := [role for role, shown in (("baseline", tokenizers.old), ("candidate", tokenizers.new)) if not shown]:
        subject = "Neither version shows a" if len(hidden) > 1 else f"The {hidden[0]} shows no"
        yield f"{subject} tokenizer, so tokens are not compared."
    if can_ask and not all(each.finished for each in reductions):
        yield f"The budget of {count(bench.budget, 'call')} ended before every example was shrunk. Raise --budget."
