"""From the many groups that stand out to the few that are causes.

A cause takes its cases out of the pool, and the rest are tested afresh. That removes its shadows: long texts under
truncation, or one class under a trigger word.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from alteron.compare.statistics import Mask
from alteron.search.explain.cases import Case
from alteron.search.explain.experiments import HIDDEN_TRUNCATION, Ablation, CauseTester
from alteron.search.explain.groups import ALL_CASES, MIN_FAILURES, Cohort, TraitGroup, TraitMatrix
from alteron.search.explain.normal_forms import NORMAL_FORMS
from alteron.search.explain.traits import Trait

_MOST_CAUSES, _MOST_ROUNDS = 5, 12
_RIVALS = 4  # that get an experiment in one round
_OVERLAP = 0.75  # the share of the strongest group's failures that a rival must hold
_ONE_WAY = 0.9  # the share of failures with one answer that is worth a mention
_MECHANISMS = ("truncation", *NORMAL_FORMS)
# Among rivals: what the candidate is given, then what was done to the text, then what merely describes it.
_DEPTH = {"unknown-tokens": 0, "vocabulary": 1, "truncation": 2, "word-edited": 3, "variant": 3, "relation": 3}
_OTHER_DEPTH, _CLASS_DEPTH = 4, 5


@dataclass(frozen=True)
class Suspect:
    """A suspected cause: a trait's group, whose failures it accounts for, and what taking the trait out showed."""

    group: TraitGroup
    ablation: Ablation


def find_causes(matrix: TraitMatrix, tester: CauseTester) -> list[Suspect]:
    """Return at most five causes of the failures, with the one that accounts for the most first.

    Each round takes a mechanism that an experiment confirms, such as truncation or case, or else the best of the
    significant groups.
    """
    pool = np.ones(len(matrix.cases), bool)
    causes: dict[Trait, Suspect] = {}
    first_groups = groups = matrix.significant(pool)
    limit_measured = False
    for _ in range(_MOST_ROUNDS):
        chosen = _mechanism(matrix, tester, pool)
        if not (chosen or limit_measured or Trait("truncation") in causes):
            chosen, limit_measured = _hidden_truncation(matrix, tester, pool), True
        chosen = chosen or _best(groups, matrix, tester)
        if not chosen:
            break
        trait = chosen.group.trait
        # What an experiment has confirmed acts wherever it occurs.
        members = pool & matrix.having(trait) if chosen.ablation.confirms else chosen.group.members
        cause = causes.get(trait, chosen)
        failures = cause.group.failures | (members & matrix.broke)
        if (failures != cause.group.failures).any():
            cohort = matrix.narrowest(failures | (matrix.cohorts[cause.group.cohort] & matrix.cohorts[ALL_CASES]))
            cause = _recounted(cause, matrix, trait, cohort, pool | cause.group.members)
        causes[trait] = cause
        pool = pool & ~members & ~cause.group.members
        groups = matrix.significant(pool)
    _add_hidden_words(causes, first_groups, matrix, tester)
    _merge_classes(causes, matrix, pool)
    return sorted(causes.values(), key=lambda each: -each.group.failures.sum())[:_MOST_CAUSES]


def dominant_answer(failures: Sequence[Case]) -> str | None:
    """Return the label that the candidate gives on at least nine in ten of these failures, or None if none is."""
    answers = Counter(case.new[-1].label for case in failures if case.trial.task.gives_one_class)
    return next((label for label, times in answers.items() if times >= _ONE_WAY * len(failures)), None)


def _cases(matrix: TraitMatrix, rows: Mask) -> list[Case]:
    return [matrix.cases[at] for at in np.flatnonzero(rows).tolist()]


def _recounted(suspect: Suspect, matrix: TraitMatrix, trait: Trait, cohort: Cohort, pool: Mask) -> Suspect:
    """Return a suspect with its rates and failures counted afresh. The p-value stays that of the test that found it."""
    group = replace(matrix.group(trait, cohort, pool), p_value=suspect.group.p_value)
    return Suspect(group, suspect.ablation)


def _merge_classes(causes: dict[Trait, Suspect], matrix: TraitMatrix, left: Mask) -> None:
    """Replace the classes that all lose to one answer by a single cause, since they are symptoms of one fault."""
    by_answer = defaultdict(list)
    for trait, each in causes.items():
        if trait.kind == "class" and (answer := dominant_answer(_cases(matrix, each.group.failures))):
            by_answer[answer].append(each)
    for answer, classes in by_answer.items():
        if len(classes) > 1:
            trait = Trait("answer", answer)
            members = np.logical_or.reduce([causes.pop(each.group.trait).group.members for each in classes])
            matrix.add(trait, members)
            causes[trait] = _recounted(classes[0], matrix, trait, matrix.narrowest(members), left | members)


def _hidden_truncation(matrix: TraitMatrix, tester: CauseTester, pool: Mask) -> Suspect | None:
    """Return a length limit that no tokenizer states, if the answers show one and an experiment confirms it."""
    if not (limit := tester.find_limit(_cases(matrix, pool & matrix.cohorts[ALL_CASES]))):
        return None
    matrix.add(HIDDEN_TRUNCATION, np.array([limit.truncates(case.shown) for case in matrix.cases]))
    return _first_confirmed([matrix.group(HIDDEN_TRUNCATION, ALL_CASES, pool)], matrix, tester)


def _tested(group: TraitGroup, matrix: TraitMatrix, tester: CauseTester) -> Suspect:
    return Suspect(group, tester.test(group.trait, _cases(matrix, group.failures)))


def _mechanism(matrix: TraitMatrix, tester: CauseTester, pool: Mask) -> Suspect | None:
    """Return truncation or a normal form, if an experiment confirms one as a cause.

    It needs no significant group: every text may hold a capital, or be too long.
    """
    groups = (matrix.group(Trait(kind), ALL_CASES, pool) for kind in _MECHANISMS)
    return _first_confirmed(sorted(groups, key=lambda group: -group.with_it.broke), matrix, tester)


def _first_confirmed(groups: list[TraitGroup], matrix: TraitMatrix, tester: CauseTester) -> Suspect | None:
    """Test the plausible groups in order, and return the first that its experiment confirms."""
    suspects = (_tested(group, matrix, tester) for group in groups if _is_plausible(group))
    return next((suspect for suspect in suspects if suspect.ablation.confirms), None)


def _is_plausible(group: TraitGroup) -> bool:
    """Tell whether a group is a loss, and the cases outside it break rarely or at most half as often.

    Any change of the text can cure an erratic model, so an experiment alone is not enough.
    """
    inside, outside = group.with_it, group.without_it
    stands_out = outside.broke < MIN_FAILURES or 2 * outside.broke * inside.of <= inside.broke * outside.of
    return group.is_loss and stands_out


def _best(groups: list[TraitGroup], matrix: TraitMatrix, tester: CauseTester) -> Suspect | None:
    """Return the suspect that says the most, of the strongest group and its rivals, unless experiments refute all.

    The next strongest group is then tried, a few times over.
    """
    for _ in range(_RIVALS):
        if not groups:
            break
        rivals = _rivals(groups)
        suspects = [_tested(group, matrix, tester) for group in rivals[:_RIVALS]]
        untested = [group for group in rivals[_RIVALS:] if group.trait.kind in _DEPTH]
        suspects += [Suspect(group, Ablation()) for group in untested]
        if standing := [each for each in suspects if not each.ablation.refutes]:
            return min(standing, key=_rank)
        refuted = {each.group.trait for each in suspects}
        groups = [group for group in groups if group.trait not in refuted]
    return None


def _rivals(groups: list[TraitGroup]) -> list[TraitGroup]:
    """Return the strongest group and, for each other trait, the strongest that holds most of its failures."""
    top, rivals = groups[0], dict[Trait, TraitGroup]()
    for group in groups:
        # A fault that pushes one way always shows as a class. What stands out within that class says more.
        refines = top.trait.kind == "class" and group.cohort == Cohort("class", top.trait.value)
        overlaps = (group.members & top.failures).sum() >= _OVERLAP * top.failures.sum()
        if overlaps and (refines or 2 * group.strength >= top.strength):
            rivals.setdefault(group.trait, group)
    return list(rivals.values())


def _rank(suspect: Suspect) -> tuple[bool, int, float]:
    """Return a sort key that puts first the confirmed, then the kinds that say the most, then the strongest."""
    kind = suspect.group.trait.kind
    if kind.startswith("word") and suspect.ablation.experiment is None:
        depth = _DEPTH["word-edited"]  # no experiment speaks against this word
    else:
        depth = _DEPTH.get(kind, _CLASS_DEPTH if kind == "class" else _OTHER_DEPTH)
    return not suspect.ablation.confirms, depth, -suspect.group.strength


def _add_hidden_words(
    causes: dict[Trait, Suspect], groups: list[TraitGroup], matrix: TraitMatrix, tester: CauseTester
) -> None:
    """Add the words that an experiment confirms, though another cause had taken their failures.

    A cause that nearly every case has takes a second fault's failures with it.
    """
    words = {group.trait: group for group in reversed(groups) if group.trait.kind == "word"}
    for group in sorted(words.values(), key=lambda group: -group.strength)[:_RIVALS]:
        named = any(trait.value == group.trait.value for trait in causes)
        narrow = [each.group.failures for trait, each in causes.items() if trait.kind not in _MECHANISMS]
        if named or any((taken & group.members).sum() >= _OVERLAP * group.with_it.broke for taken in narrow):
            continue
        word = _tested(group, matrix, tester)
        if word.ablation.confirms:
            for trait, each in causes.items():
                if (each.group.failures & word.group.failures).any():
                    causes[trait] = _recounted(each, matrix, trait, each.group.cohort, each.group.pool & ~group.members)
            causes[group.trait] = word
