"""Whether a difference is a regression, is accounted for by the head's tests or its stated intent, or hurts nobody."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from alteron.pr.change.definitions import Definition
from alteron.pr.change.impact import Impact
from alteron.pr.change.intent import DOCS, REFUSES, WITHDRAWS, Intent, Statement
from alteron.pr.change.signals import Signal
from alteron.pr.execute.replies import Error
from alteron.pr.execute.suite import Suites, function_of
from alteron.pr.generate.program import PICKLED
from alteron.pr.generate.search import arcs_of
from alteron.pr.judge.differences import Difference, Kind
from alteron.pr.reach import Line, Reach

Verdict = Literal["regression", "intended", "tolerated"]

_VALUES: tuple[Kind, ...] = "result", "output", "argument"
# What Python raises when a function is given something that it was never meant for.
_MISUSE = {"TypeError", "AttributeError", "NameError", "ImportError", "AssertionError", "RecursionError", "MemoryError"}
_NARROW = 1 / 3  # of the calls of a function, the most that a fix which does not name it may change
_ENDS = re.compile(r"\b(remov|drop|no longer|breaking|cannot|can't)", re.IGNORECASE)
_PROTOCOLS = {"equality": "equal|__eq__", "order": "order|compar|__lt__", "next": "next|iterator", "copy": "copy"}


@dataclass(frozen=True)
class Ruling:
    verdict: Verdict
    reason: str
    is_settled: bool = True
    """Otherwise it rests on a reading of the stated intent, which an LLM may read better."""


@dataclass(frozen=True)
class Witness:
    """A test that the head added, changed or removed, and that tells the commits apart."""

    name: str
    kinds: tuple[Kind, ...]
    lines: frozenset[Line]
    message: str
    difference: Difference | None = None


def witnesses_of(suites: Suites, reach: Reach, shown: Iterable[Difference]) -> list[Witness]:
    found = []
    for old, new in suites.witnesses:
        kinds = _kinds(old.message, "failure", ("accepted", "exception"))
        found.append(
            Witness(function_of(new.id), kinds, reach.lines({"base": old.arcs, "head": new.arcs}), old.message)
        )
    for new in suites.retired:
        lines = reach.lines({"base": suites.of_base["base"][new.id].arcs, "head": new.arcs})
        found.append(
            Witness(function_of(new.id), _kinds(new.message, "accepted", ("exception", "lost")), lines, new.message)
        )
    asserting = {each.name for each in found if each.kinds == _VALUES}
    for each in shown:
        name = function_of(each.trial.program.source)
        # A test vouches for a value only if it failed on one, and only for the attributes that it reads.
        read = set(re.findall(r"\.(?!islice\b)([a-z]\w*)", each.expression))
        is_checked = name not in suites.uses or (name in asserting and read <= suites.uses[name])
        if each.kind != "protocol" and (is_checked or each.old_error or each.new_error):
            found.append(Witness(name, (each.kind,), reach.lines(arcs_of(each.trial)), each.after, each))
    return found


def _kinds(message: str, if_not_raised: Kind, if_raised: tuple[Kind, ...]) -> tuple[Kind, ...]:
    if re.search(r"DID NOT RAISE|\w not raised", message):
        return (if_not_raised,)
    return _VALUES if message.startswith(("assert", "AssertionError")) else if_raised


class Rules:
    def __init__(
        self,
        impact: Impact,
        intent: Intent,
        signals: Sequence[Signal],
        reach: Reach,
        witnesses: Sequence[Witness],
        changed_share: dict[str, float],
    ) -> None:
        """`changed_share` is, for each function, the share of its calls whose result changed."""
        self._impact, self._intent, self._signals, self._reach = impact, intent, signals, reach
        self._witnesses, self._changed_share = witnesses, changed_share
        self._announces = bool({"fix", "feature", "change"} & set(intent.kinds))

    def rule(self, difference: Difference) -> Ruling:
        case = _Case(difference, self._reach, self._impact)
        if difference.old_error and not self._is_promised(difference.old_error, case):
            reason = "The base did not take this input either, and did not refuse it on purpose."
            return self._by_tests(case) or Ruling("tolerated", reason)
        if PICKLED in difference.trial.program.mutations and not self._is_pickled(difference):
            return Ruling("tolerated", "Nothing says that objects of this class are meant to be stored.")
        account = self._by_name(case)
        if not (account or (case.signal and case.signal.risk != "default-changed")):
            account = self._by_tests(case) or self._by_intent(case)
        is_open = self._announces and difference.kind in (*_VALUES, "type") and not case.signal
        return account or Ruling(
            "regression", "Neither the head's tests nor its stated intent account for it.", not is_open
        )

    def _is_promised(self, error: Error, case: "_Case") -> bool:
        if error.deliberate or (case.signal and case.signal.risk == "kwargs-swallowed"):
            return True
        at_risk = (each for each in self._signals if each.risk == "exceptions-changed" and each.origin in case.entered)
        return any(at_risk) and _MISUSE.isdisjoint(name for _, name in error.types)

    def _is_pickled(self, difference: Difference) -> bool:
        """It no longer loads, or its class has hooks for pickling, or the project pickles it."""
        made = {origin for facet in difference.trial.base.facets.values() for origin in facet.lineage}
        hooks = (f"{origin}.__{name}__" for origin in made for name in ("getstate", "setstate", "reduce", "reduce_ex"))
        if not difference.trial.program.setup[1:] and difference.trial.head.error:
            return True
        tree, names = self._impact.trees["base"], {origin.rpartition(":")[2] for origin in made}
        blocks = (block for path in (*tree.product, *tree.tests) for block in re.split(r"\n\s*def ", tree.text(path)))
        stores = (block for block in blocks if re.search(r"(pickle|joblib)\.(dump|load)", block))
        return any(each in self._impact.defined["base"] for each in hooks) or any(
            name in block for block in stores for name in names
        )

    def _by_name(self, case: "_Case") -> Ruling | None:
        """What is withdrawn must be named: in the stated intent, or by a test that went with it."""
        difference, signal = case.difference, case.signal
        names = [difference.subject, signal.subject if signal else ""]
        if difference.new_error and not difference.new_error.deliberate:
            names += re.findall(
                r"(?:attribute|argument|import name|named) '(?:[\w.]+\.)?(\w+)'", difference.new_error.message
            )
        names = [name for name in names if name and name != "detail"]
        if difference.kind == "protocol":
            about = re.compile(_PROTOCOLS.get(difference.subject, difference.subject), re.IGNORECASE)
            return _stated(
                next(
                    (each for each in self._intent.expected if about.search(each.text) and _ENDS.search(each.text)),
                    None,
                )
            )
        if signal and signal.risk in ("default-changed", "kwargs-swallowed"):
            wording = re.compile("(?i)default" if signal.risk == "default-changed" else "(?i)kwargs|keyword|unknown")
            return _stated(self._intent.find(names) or self._intent.find(case.names, wording))
        if signal and signal.risk == "parameter-moved":
            names += case.names if self._intent.find(case.names, re.compile("(?i)reorder|swap|order of")) else []
        for each in self._witnesses:
            if "lost" in each.kinds and any(re.search(rf"'{re.escape(name)}'", each.message) for name in names):
                return _tested(each)
        return _stated(self._intent.find(names, WITHDRAWS))

    def _by_tests(self, case: "_Case") -> Ruling | None:
        difference, error = case.difference, case.difference.new_error
        near = [each for each in self._witnesses if self._reach.functions(each.lines) & case.functions]
        same = [
            each for each in near if difference.kind in each.kinds or {difference.kind, *each.kinds} <= set(_VALUES)
        ]
        if difference.kind in _VALUES:
            # A fix may take paths that its tests leave out. Anything else answers for the lines that they run.
            covered = {line for each in near for line in each.lines}
            fitting = (
                same
                if "fix" in self._intent.kinds or {line for line in case.lines if line[0] == "head"} <= covered
                else []
            )
        elif difference.kind == "type":
            fitting = [each for each in same if each.difference and each.difference.types == difference.types]
        elif error and difference.kind in ("failure", "exception"):
            raised = {("head", *place) for place in error.places[-1:]}
            fitting = [each for each in near if error.deliberate and raised & each.lines]
            fitting += [each for each in same if _raises_alike(each, error, difference.kind)]
        else:
            fitting = same if difference.kind == "accepted" else []
        return _tested(fitting[0]) if fitting else None

    def _by_intent(self, case: "_Case") -> Ruling | None:
        difference, intent, error = case.difference, self._intent, case.difference.new_error
        general = next((each for each in intent.expected if each.source != DOCS), None)
        if difference.kind == "accepted" or difference.only_adds:
            return _stated(intent.find(case.names) or general)
        if error and difference.kind in ("failure", "exception"):
            is_new = error.deliberate and bool({("head", *place) for place in error.places[-1:]} & case.lines)
            named = intent.find([error.name]) or intent.find([*case.names, *case.parameters], REFUSES)
            return _stated(named) if is_new else None
        if difference.kind == "slow":
            return _stated(
                next((each for each in intent.statements if re.search(r"(?i)slower|trade.?off", each.text)), None)
            )
        changing = [
            each for each in intent.expected if each.kind != "feature" or re.search(r"(?i)\bnow\b|instead", each.text)
        ]
        named = next((each for each in changing if any(map(each.names, case.names))), None)
        if difference.kind == "type":
            says_so = named and (
                named.names(difference.types[1]) or re.search(r"(?i)\b(returns?|yields?)\b", named.text)
            )
            return _stated(named if says_so else None)
        if difference.kind not in _VALUES or case.signal:
            return None
        return _stated(named or self._unnamed_fix(case, changing))

    def _unnamed_fix(self, case: "_Case", changing: list[Statement]) -> Statement | None:
        """A fix must change something. If nothing says what, then a few results of a function may be it."""
        every = [name for each in self._impact.functions.values() for name in _names(each.latest)]
        is_pinned = any(set(each.kinds) & set(_VALUES) for each in self._witnesses) or self._intent.find(every)
        is_narrow = all(self._changed_share.get(origin, 0) <= _NARROW for origin in case.functions)
        return next((each for each in changing if each.kind == "fix"), None) if is_narrow and not is_pinned else None


class _Case:
    """A difference, with the part of the change that its test ran."""

    def __init__(self, difference: Difference, reach: Reach, impact: Impact) -> None:
        self.difference, self.signal = difference, difference.trial.program.signal
        self.lines, self.entered = reach.lines(arcs_of(difference.trial)), reach.entered(arcs_of(difference.trial))
        self.functions = reach.functions(self.lines) or self.entered
        ran = [impact.functions[origin] for origin in sorted(self.functions)]
        called = re.findall(r"(\w+)\(", difference.trial.program.final)
        public = {each.name for each in impact.defined["base"].values()} & set(called)
        self.names = [*(name for each in ran for name in _names(each.latest)), *sorted(public)]
        self.names += [
            name for each in ran for step in each.context for name in re.findall(r"Name\('(\w+)',Store", step.code)
        ]
        self.parameters = [each.arg for it in ran for each in it.latest.nodes[-1].args.args if len(each.arg) > 2]


def _names(definition: Definition) -> list[str]:
    return [*[definition.name] * (definition.name != "__init__"), *filter(None, definition.owner.split("."))]


def _raises_alike(witness: Witness, error: Error, kind: Kind) -> bool:
    if theirs := witness.difference and witness.difference.new_error:
        return theirs.name == error.name and theirs.places[-1:] == error.places[-1:]
    return kind == "exception" and error.name in witness.message


def _tested(witness: Witness) -> Ruling:
    return Ruling("intended", f"The head's change to {witness.name} shows it.")


def _stated(statement: Statement | None) -> Ruling | None:
    if statement is None:
        return None
    return Ruling("intended", f"Stated in {statement.source}: {statement.text}", is_settled=False)
