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
from alteron.search.explain.experiments import UNSEEN_CUT, Laboratory, Result
from alteron.search.explain.groups import EVERYTHING, FEWEST, Group, Scope, Table
from alteron.search.explain.normal_forms import FORMS
from alteron.search.explain.traits import Trait

_MOST_CAUSES, _MOST_ROUNDS = 5, 12
_RIVALS = 4  # that get an experiment in one round
_OVERLAP = 0.75  # the share of the strongest group's failures that a rival must hold
_ONE_WAY = 0.9  # the share of failures with one answer that is worth a mention
_MECHANISMS = ("truncation", *FORMS)
# Among rivals: what the candidate is given, then what was done to the text, then what merely describes it.
_DEPTH = {"unknown-tokens": 0, "vocabulary": 1, "truncation": 2, "word-edited": 3, "variant": 3, "relation": 3}


@dataclass(frozen=True)
class Found:
    group: Group
    result: Result
    failures: Mask


def find_causes(table: Table, laboratory: Laboratory) -> list[Found]:
    """The one that accounts for the most failures first."""
    pool = np.ones(len(table.cases), bool)
    found: dict[Trait, Found] = {}
    at_first = groups = table.significant(pool)
    measured = False
    for _ in range(_MOST_ROUNDS):
        chosen = _mechanism(table, laboratory, pool)
        if not (chosen or measured or Trait("truncation") in found):
            chosen, measured = _unseen_cut(table, laboratory, pool), True
        if not (chosen := chosen or _best(groups, table, laboratory)):
            break
        trait = chosen.group.trait
        # What an experiment has confirmed acts wherever it occurs.
        members = pool & table.having(trait) if chosen.result.confirms else chosen.group.members
        earlier = found.get(trait, chosen)
        failures = earlier.failures | members & table.broke
        if (failures != earlier.failures).any():
            scope = table.narrowest(failures | table.scopes[earlier.group.scope] & table.scopes[EVERYTHING])
            earlier = _recounted(earlier, table, trait, scope, pool | earlier.group.members)
        found[trait] = earlier
        pool = pool & ~members & ~earlier.group.members
        groups = table.significant(pool)
    _add_hidden_words(found, at_first, table, laboratory)
    _merge_classes(found, table, pool)
    return sorted(found.values(), key=lambda each: -each.failures.sum())[:_MOST_CAUSES]


def one_answer(failures: Sequence[Case]) -> str | None:
    """The candidate's answer on nearly all of them, if there is one."""
    answers = Counter(case.new[-1].label for case in failures)
    return next((label for label, times in answers.items() if times >= _ONE_WAY * len(failures)), None)


def _cases(table: Table, rows: Mask) -> list[Case]:
    return [table.cases[at] for at in np.flatnonzero(rows).tolist()]


def _recounted(found: Found, table: Table, trait: Trait, scope: Scope, pool: Mask) -> Found:
    """Its rates are always of the failures that it accounts for. The p-value stays that of the test that found it."""
    group = replace(table.group(trait, scope, pool), p_value=found.group.p_value)
    return Found(group, found.result, group.members & table.broke)


def _merge_classes(found: dict[Trait, Found], table: Table, left: Mask) -> None:
    """Classes that all lose to one answer are symptoms of one fault."""
    by_answer = defaultdict(list)
    for trait, each in found.items():
        if trait.kind == "class" and (answer := one_answer(_cases(table, each.failures))):
            by_answer[answer].append(each)
    for answer, classes in by_answer.items():
        if len(classes) > 1:
            trait = Trait("answer", answer)
            members = np.logical_or.reduce([found.pop(each.group.trait).group.members for each in classes])
            table.add(trait, members)
            found[trait] = _recounted(classes[0], table, trait, table.narrowest(members), left | members)


def _unseen_cut(table: Table, laboratory: Laboratory, pool: Mask) -> Found | None:
    if not (reach := laboratory.find_reach(_cases(table, pool & table.scopes[EVERYTHING]))):
        return None
    table.add(UNSEEN_CUT, np.array([reach.cuts(case.shown) for case in table.cases]))
    group = table.group(UNSEEN_CUT, EVERYTHING, pool)
    return each if _is_plausible(group) and (each := _tested(group, table, laboratory)).result.confirms else None


def _tested(group: Group, table: Table, laboratory: Laboratory) -> Found:
    failures = group.members & table.broke
    return Found(group, laboratory.test(group.trait, _cases(table, failures)), failures)


def _mechanism(table: Table, laboratory: Laboratory, pool: Mask) -> Found | None:
    """One that an experiment confirms. It needs no contrast: every text may hold a capital, or be too long."""
    groups = (table.group(Trait(kind), EVERYTHING, pool) for kind in _MECHANISMS)
    ranked = sorted(filter(_is_plausible, groups), key=lambda group: -group.with_it.broke)
    return next((each for group in ranked if (each := _tested(group, table, laboratory)).result.confirms), None)


def _is_plausible(group: Group) -> bool:
    """Any change of the text can cure an erratic model, so the cases without it must not break nearly as often."""
    inside, outside = group.with_it, group.without_it
    return group.is_loss and (outside.broke < FEWEST or 2 * outside.broke * inside.of <= inside.broke * outside.of)


def _best(groups: list[Group], table: Table, laboratory: Laboratory) -> Found | None:
    """Of the strongest group and those that hold the same failures, the one that says the most."""
    for _ in range(_RIVALS):
        if not groups:
            break
        tested = [
            _tested(group, table, laboratory) if at < _RIVALS else Found(group, Result(), group.members & table.broke)
            for at, group in enumerate(_rivals(groups, table))
            if at < _RIVALS or group.trait.kind in _DEPTH
        ]
        if standing := [each for each in tested if not each.result.refutes]:
            return min(standing, key=_rank)
        groups = [group for group in groups if group.trait not in {each.group.trait for each in tested}]
    return None


def _rivals(groups: list[Group], table: Table) -> list[Group]:
    """The strongest group, and for each other trait the strongest that holds most of its failures."""
    top, rivals = groups[0], dict[Trait, Group]()
    failures = top.members & table.broke
    for group in groups:
        # A fault that pushes one way always shows as a class. What stands out within that class says more.
        refines = top.trait.kind == "class" and group.scope == Scope("class", top.trait.value)
        overlaps = (group.members & failures).sum() >= _OVERLAP * failures.sum()
        if overlaps and (refines or 2 * group.strength >= top.strength):
            rivals.setdefault(group.trait, group)
    return list(rivals.values())


def _rank(found: Found) -> tuple[bool, int, float]:
    kind = found.group.trait.kind
    depth = _DEPTH.get(
        kind, 3 if kind.startswith("word") and found.result.experiment is None else 4 + (kind == "class")
    )
    return not found.result.confirms, depth, -found.group.strength


def _add_hidden_words(found: dict[Trait, Found], groups: list[Group], table: Table, laboratory: Laboratory) -> None:
    """A cause that nearly every case has takes a second fault's failures with it. An experiment gets them back."""
    words = {group.trait: group for group in reversed(groups) if group.trait.kind == "word"}
    for group in sorted(words.values(), key=lambda group: -group.strength)[:_RIVALS]:
        named = any(trait.value == group.trait.value for trait in found)
        narrow = [each.failures for trait, each in found.items() if trait.kind not in _MECHANISMS]
        if named or any((taken & group.members).sum() >= _OVERLAP * group.with_it.broke for taken in narrow):
            continue
        if (word := _tested(group, table, laboratory)).result.confirms:
            for trait, each in found.items():
                if (each.failures & word.failures).any():
                    found[trait] = _recounted(each, table, trait, each.group.scope, each.group.pool & ~group.members)
            found[group.trait] = word
