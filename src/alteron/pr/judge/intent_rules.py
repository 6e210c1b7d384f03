"""What the stated intent accounts for. A sentence must name what it changes, and describe a change that fits."""

import re
from collections.abc import Iterable, Iterator, Mapping

from alteron.pr.change.impact import Impact
from alteron.pr.change.intent import DOCS, Intent, Statement, mention_of
from alteron.pr.change.wording import clauses, is_about_code, names_an_outcome, says_more_than, words
from alteron.pr.judge.case import VALUES, DifferenceCase, Ruling, names_of

_NARROW = 1 / 3  # of the calls of a function, the most that a fix which does not name it may change
_WITHDRAWS = words(
    r"remov|drop|delet|renam|deprecat|replac|mov(e|ing)|breaking|no longer|reorder|swap|keyword.only|positional.only"
    r"|requir|private|stop"
)
_ENDS = words(r"remov|drop|no longer|breaking|cannot|can't")
_REFUSES = words(r"rais|reject|refus|validat|disallow|forbid|\w*error|exception|requir|fail|must\b")
_OF_A_CRASH = words(r"crash|\w+error\b|exception|traceback|segfault|hang")
_PROTOCOLS = {"equality": "equal|__eq__", "order": "order|compar|__lt__", "next": "next|iterator"}
_OF_SIGNALS = {
    "default-changed": "default",
    "kwargs-swallowed": "kwargs|keyword|unknown",
    "parameter-moved": "reorder|swap|order of",
}
_COMMON = set("fixe fixi when with that from this self none true false retu valu resu erro case issu some".split())


class IntentRules:
    """The rules by which a change's own words, in messages and docs, show that a difference is intended."""

    def __init__(self, impact: Impact, intent: Intent, changed_share: Mapping[str, float]) -> None:
        """`changed_share` is, for each function, the share of its calls whose result changed."""
        self._intent, self._changed_share = intent, changed_share
        self._changed_names = {name for each in impact.functions.values() for name in names_of(each.latest)}
        self._names_any = intent.find(self._changed_names)
        self._descriptions: dict[frozenset[str], Intent] = {}

    def withdraws(self, case: DifferenceCase) -> Ruling | None:
        """Return an "intended" ruling if a sentence announces that what the case has lost is withdrawn, or else None.

        That may be a name, a parameter, a default or a protocol.
        """
        intent, risk = self._intent, case.signal.risk if case.signal else ""
        if case.difference.kind == "protocol":
            about = words(_PROTOCOLS.get(case.difference.subject, case.difference.subject))
            return _ruling(each for each in intent.expected if about.search(each.text) and _ENDS.search(each.text))
        if risk == "default-changed":
            intent = self._describing([*case.names, *case.withdrawn])
        found = [intent.find(case.withdrawn, None if risk == "default-changed" else _WITHDRAWS)]
        if risk in _OF_SIGNALS:
            found.append(intent.find(case.names, words(_OF_SIGNALS[risk])))
        return _ruling(found)

    def account(self, case: DifferenceCase, is_tested: bool) -> Ruling | None:
        """Return an "intended" ruling if a sentence describes a change that fits the case's difference, or else None.

        `is_tested` says that the head's tests show what changed in these functions, and that this is not it.
        """
        difference, intent, error = case.difference, self._describing(case.names), case.difference.new_error
        if difference.kind == "accepted" or difference.only_adds:
            general = (each for each in intent.expected if each.source != DOCS and each.kind != "removal")
            its_words = _stems_of(case) | _stems(f"{difference.before} {difference.after}")
            return _ruling([intent.find(case.names), *(each for each in general if _stems(each.text) & its_words)])
        if error and difference.kind in ("failure", "exception"):
            parameters = [each.arg for it in case.ran for each in it.latest.nodes[-1].args.args if len(each.arg) > 2]
            named = intent.find([error.name]), intent.find([*case.names, *parameters], _REFUSES)
            return _ruling(named) if case.raised_at & case.lines else None
        if difference.kind == "slow":
            return _ruling(each for each in self._intent.statements if words("slower|trade.?off").search(each.text))
        changing = [each for each in intent.expected if _changes_results(each, is_tested)]
        naming = [each for each in changing if any(map(each.names, case.names))]
        if difference.kind == "type":
            _, new_type = difference.types
            return _ruling(each for each in naming if each.names(new_type) or words("return|yield").search(each.text))
        if difference.kind not in VALUES or case.signal:
            return None
        return _ruling([*naming, *(each for each in changing if self._is_the_fix(each, case))])

    def _describing(self, names: Iterable[str]) -> Intent:
        """Return the announcements that describe behaviour, and could mean the function with these names."""
        key = frozenset(names)
        if key not in self._descriptions:
            ours, others = (list(map(mention_of, each)) for each in (key, self._changed_names - key))
            fitting = (each for each in self._intent.expected if _describes(each, ours, others))
            self._descriptions[key] = Intent(tuple(fitting))
        return self._descriptions[key]

    def _is_the_fix(self, statement: Statement, case: DifferenceCase) -> bool:
        """Tell whether a fix that names no function may mean this case: it shares words, and few results changed."""
        if statement.kind != "fix" or self._names_any:
            return False
        is_narrow = all(self._changed_share.get(origin, 0) <= _NARROW for origin in case.functions)
        return is_narrow and bool(_stems(statement.text) & _stems_of(case))


def _describes(statement: Statement, ours: list[re.Pattern[str]], others: list[re.Pattern[str]]) -> bool:
    """Tell whether a statement says what a function now does, and not just that it was edited, or how.

    `ours` match the function's names, and `others` those of the other changed functions, whose clauses do not count.
    The next sentence may supply the description, as a commit's body does for its subject.
    """

    def relevant(sentence: str) -> Iterator[str]:
        for clause in clauses(sentence):
            is_anothers = any(name.search(clause) for name in others) and not any(name.search(clause) for name in ours)
            if not (is_anothers or is_about_code(clause)):
                yield clause

    own = list(relevant(statement.text))
    if not statement.inherits_kind and any(says_more_than(clause, ours) for clause in own):
        return True
    return bool(own) and any(map(names_an_outcome, [*own, *relevant(statement.sequel)]))


def _changes_results(statement: Statement, is_tested: bool) -> bool:
    """Tell whether a statement may mean that a call which worked gives another result.

    To add a feature, to remove a name or to fix a crash does not.
    """
    if statement.kind == "change" or words(r"now\b|instead").search(statement.text):
        return True
    return statement.kind == "fix" and not is_tested and not _OF_A_CRASH.search(statement.text)


def _stems_of(case: DifferenceCase) -> set[str]:
    """Return the stems of the paths, names and docstrings of the changed functions that a case ran."""
    ran = (each.latest for each in case.ran)
    return _stems(" ".join(f"{it.path} {it.qualname} {it.docstring} {' '.join(it.uses)}" for it in ran))


def _stems(text: str) -> set[str]:
    """Return the first four letters of each longer word, without the commonest."""
    return {word[:4].lower() for word in re.findall(r"[A-Za-z][a-z]{3,}", text)} - _COMMON


def _ruling(statements: Iterable[Statement | None]) -> Ruling | None:
    """Return an "intended" ruling that quotes the first statement, or None if there is none."""
    found = next(filter(None, statements), None)
    return Ruling("intended", f"Stated in {found.source}: {found.text}", is_settled=False) if found else None
