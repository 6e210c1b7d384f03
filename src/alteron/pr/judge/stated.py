"""What the stated intent accounts for. A sentence must name what it changes, and in words that fit the difference."""

import re
from collections.abc import Iterable, Mapping

from alteron.pr.change.impact import Impact
from alteron.pr.change.intent import DOCS, Intent, Statement, words
from alteron.pr.judge.case import VALUES, Case, Ruling, names_of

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


class Stated:
    def __init__(self, impact: Impact, intent: Intent, changed_share: Mapping[str, float]) -> None:
        """`changed_share` is, for each function, the share of its calls whose result changed."""
        self._intent, self._changed_share = intent, changed_share
        self._names_any = intent.find([name for each in impact.functions.values() for name in names_of(each.latest)])

    def withdraws(self, case: Case) -> Ruling | None:
        intent, risk = self._intent, case.signal.risk if case.signal else ""
        if case.difference.kind == "protocol":
            about = words(_PROTOCOLS.get(case.difference.subject, case.difference.subject))
            return _ruling(each for each in intent.expected if about.search(each.text) and _ENDS.search(each.text))
        found = [intent.find(case.withdrawn, None if risk == "default-changed" else _WITHDRAWS)]
        return _ruling([*found, intent.find(case.names, words(_OF_SIGNALS[risk]))] if risk in _OF_SIGNALS else found)

    def account(self, case: Case, is_tested: bool) -> Ruling | None:
        """`is_tested` says that the head's tests show what changed in these functions, and that this is not it."""
        difference, intent, error = case.difference, self._intent, case.difference.new_error
        if difference.kind == "accepted" or difference.only_adds:
            general = (each for each in intent.expected if each.source != DOCS and each.kind != "removal")
            return _ruling([intent.find(case.names), *general])
        if error and difference.kind in ("failure", "exception"):
            parameters = [each.arg for it in case.ran for each in it.latest.nodes[-1].args.args if len(each.arg) > 2]
            named = intent.find([error.name]), intent.find([*case.names, *parameters], _REFUSES)
            return _ruling(named) if case.raised_at & case.lines else None
        if difference.kind == "slow":
            return _ruling(each for each in intent.statements if words("slower|trade.?off").search(each.text))
        changing = [each for each in intent.expected if _changes_results(each, is_tested)]
        naming = [each for each in changing if any(map(each.names, case.names))]
        if difference.kind == "type":
            return _ruling(
                each for each in naming if each.names(difference.types[1]) or words("return|yield").search(each.text)
            )
        if difference.kind not in VALUES or case.signal:
            return None
        return _ruling([*naming, *(each for each in changing if self._is_the_fix(each, case))])

    def _is_the_fix(self, statement: Statement, case: Case) -> bool:
        """One that names no function may mean a few results of a function whose words it shares."""
        if statement.kind != "fix" or self._names_any:
            return False
        its = (
            f"{it.path} {it.qualname} {it.docstring} {' '.join(it.uses)}" for it in (each.latest for each in case.ran)
        )
        is_narrow = all(self._changed_share.get(origin, 0) <= _NARROW for origin in case.functions)
        return is_narrow and bool(_stems(statement.text) & _stems(" ".join(its)))


def _changes_results(statement: Statement, is_tested: bool) -> bool:
    """To add a feature, to remove a name or to fix a crash changes no result of a call that worked."""
    if statement.kind == "change" or words(r"now\b|instead").search(statement.text):
        return True
    return statement.kind == "fix" and not is_tested and not _OF_A_CRASH.search(statement.text)


def _stems(text: str) -> set[str]:
    return {word[:4].lower() for word in re.findall(r"[A-Za-z][a-z]{3,}", text)} - _COMMON


def _ruling(statements: Iterable[Statement | None]) -> Ruling | None:
    found = next(filter(None, statements), None)
    return Ruling("intended", f"Stated in {found.source}: {found.text}", is_settled=False) if found else None
