"""Differences grouped by function and kind, and one of each group confirmed, shrunk and written as a test."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice
from os.path import commonprefix
from typing import NamedTuple

from alteron.pr.budget import Deadline
from alteron.pr.change.impact import Impact, Side
from alteron.pr.differences import WHAT, DifferenceKind, OutcomeDifference, differences
from alteron.pr.execute.program import arcs_of
from alteron.pr.execute.reach import LineReach
from alteron.pr.execute.replies import TestResult, file_of, function_of
from alteron.pr.execute.runner import Runner
from alteron.pr.execute.suite import Suites
from alteron.pr.generate.existing import TestReader
from alteron.pr.judge.case import Ruling
from alteron.pr.judge.confirm import Confirmer
from alteron.pr.judge.reproducer import statements_of, write_reproducer
from alteron.pr.judge.rules import Rules
from alteron.pr.judge.shrink import shown_by, shrink
from alteron.pr.judge.tally import TrialTally, plainness
from alteron.pr.oracles import Oracle, OracleEntry, Oracles
from alteron.pr.reports.summary import KEPT_TEST, PrFinding

SecondOpinion = Callable[[OutcomeDifference, Oracle, Ruling], Ruling]

_MOST_FINDINGS, _MOST_LISTED, _MOST_TESTS = 8, 20, 3
_RERUN, _VERIFIED = 8, 3  # of a group's differences
_SHRINKING = 2.0  # seconds of work a finding
_GRAVEST_FIRST: list[DifferenceKind] = list(WHAT)
_CHANCE = re.compile(r"random|uuid|\.(utc)?now\(|\.today\(|\.time\(")  # in a test itself, or unseen in its fixtures
_LONGEST = 300  # characters of a value


class _RuledDifference(NamedTuple):
    difference: OutcomeDifference
    ruling: Ruling


@dataclass
class Findings:
    """All of a run's findings, in lists by how they were judged, with the reproducers' texts by file name."""

    regressions: list[PrFinding] = field(default_factory=list)
    review: list[PrFinding] = field(default_factory=list)
    intended: list[PrFinding] = field(default_factory=list)
    tolerated: list[PrFinding] = field(default_factory=list)
    flaky: list[PrFinding] = field(default_factory=list)
    unconfirmed: list[PrFinding] = field(default_factory=list)
    """Unintended and steady, but with no reproducer that tells the commits apart, or past the most that get one."""
    files: dict[str, str] = field(default_factory=dict)

    @property
    def by_verdict(self) -> dict[str, list[PrFinding]]:
        """The lists for each verdict of the rules, with the gravest first."""
        return {
            "regression": self.regressions,
            "review": self.review,
            "intended": self.intended,
            "tolerated": self.tolerated,
        }


@dataclass
class Judge:
    """The last stage of one run, which turns failed tests and differences into findings."""

    impact: Impact
    oracles: Oracles
    reach: LineReach
    tally: TrialTally
    rules: Rules
    readers: Mapping[Side, TestReader]
    runner: Runner
    confirmer: Confirmer
    second_opinion: SecondOpinion | None
    deadline: Deadline
    findings: Findings

    def judge(self, suites: Suites) -> None:
        """Add the findings from the project's broken and flaky tests, and from the generated tests' differences.

        Differences are grouped by ruling, function and kind, and each group gives at most one finding. Regressions
        come first, and among them new failures of calls that worked.
        """
        for result in suites.broken[:_MOST_TESTS]:
            self._of_test(result, suites)
        for result in suites.flaky[:_MOST_LISTED]:
            self.findings.flaky.append(self._test_finding(result, suites, "Its outcome changes from run to run."))
        groups: dict[tuple[str, str, DifferenceKind], list[_RuledDifference]] = defaultdict(list)
        for each in sorted(
            (it for it in self.tally.differences if not it.trial.program.is_a_whole_test), key=plainness
        ):
            ruling = self.rules.rule(each)
            groups[ruling.verdict, self.tally.place(each)[0], each.kind].append(_RuledDifference(each, ruling))

        def rank(key: tuple[str, str, DifferenceKind]) -> tuple[int, bool, int]:
            is_of_the_api = all(each.difference.trial.program.signal for each in groups[key])
            return list(self.findings.by_verdict).index(key[0]), is_of_the_api, _GRAVEST_FIRST.index(key[2])

        for verdict, origin, kind in sorted(groups, key=rank):
            # Of course a function that is gone fails too.
            is_gone = kind == "failure" and not self.impact.definition("head", origin)
            is_repeat = is_gone and any((other, origin, "lost") in groups for other in self.findings.by_verdict)
            if not (is_repeat or _has(self.findings.by_verdict[verdict], origin, kind)):
                self._of_group(groups[verdict, origin, kind])

    def _of_group(self, group: list[_RuledDifference]) -> None:
        """Add a finding for the first difference of a group that holds when it is run again.

        A flaky test must not hide a steady one, so several are tried.
        """
        findings, flaky, unverified = self.findings, None, []
        (plainest, first_ruling), is_costly = group[0], group[0].difference.kind in ("hang", "slow")
        may_block, is_late = first_ruling.verdict == "regression", not self.deadline.last_budget(1).allows_more()
        if not may_block:
            is_full = len(findings.by_verdict[first_ruling.verdict]) >= _MOST_LISTED
            if is_full or is_late or (is_costly and first_ruling.verdict == "tolerated"):
                return
        elif is_late or len(findings.regressions) >= _MOST_FINDINGS:
            why = "The deadline left no time to confirm it." if is_late else "Only the first findings get a reproducer."
            findings.unconfirmed += [self._finding(plainest, why)] if len(findings.unconfirmed) < _MOST_LISTED else []
            return
        for first, ruling in _varied(group, 2 if is_costly or not may_block else _RERUN):
            difference = self.confirmer.rerun(first, may_block)
            if isinstance(difference, str):
                is_chance = first.trial.program.host or _CHANCE.search(first.trial.program.code)
                if difference == "flaky" and may_block and self.reach.entered(arcs_of(first.trial)) and not is_chance:
                    flaky = flaky or first
                continue
            ruling = ruling if difference.kind == first.kind else self.rules.rule(difference)
            if self.second_opinion and not ruling.is_settled:
                ruling = self.second_opinion(difference, self.oracles[self.tally.place(difference)[0]], ruling)
            if ruling.verdict != "regression":
                findings.by_verdict[ruling.verdict].append(self._finding(difference, ruling.reason))
                return
            if self._report(difference, ruling, lambda each: self.rules.rule(each).verdict == "regression"):
                return
            unverified.append(difference)
            if len(unverified) == _VERIFIED:
                break
        if unverified and not is_costly:
            reason = "It showed in every rerun, but its reproducer did not tell the commits apart under pytest."
            findings.unconfirmed.append(self._finding(unverified[0], reason))
        elif flaky or unverified:
            findings.flaky.append(self._finding(flaky or unverified[0], "It did not show in every rerun."))

    def _report(
        self, difference: OutcomeDifference, ruling: Ruling, holds: Callable[[OutcomeDifference], bool]
    ) -> bool:
        """Shrink a difference and add it as a regression, if pytest confirms its reproducer.

        Tell whether it did. `holds` says whether a smaller difference is still a regression.
        """
        origin, entry = self.tally.place(difference)
        tries, budget, host = [difference], self.deadline.last_budget(_SHRINKING), difference.trial.program.host
        reader = self.readers[host.side] if host else None
        if difference.kind not in ("hang", "slow"):
            tries.insert(0, shrink(difference, self.runner, holds, budget))
            if reader and (program := reader.detached(tries[0].trial.program)):
                tries[:0] = filter(None, [shown_by([program], difference, self.runner, holds, _SHRINKING, budget)])
        name = f"{self.oracles[origin].name} {difference.kind}"
        for each in dict.fromkeys(tries):
            about = f"{self._finding(each, '', (origin, entry)).title}. This passes on the base, and fails on the head."
            text = write_reproducer(each, name, about, reader)
            is_steady = each is difference or not isinstance(self.confirmer.rerun(each), str)
            if is_steady and self.confirmer.verify(text):
                self.findings.regressions.append(self._finding(each, ruling.reason, (origin, entry), self._file(text)))
                return True
        return False

    def _file(self, text: str) -> str:
        """Keep a reproducer's text, and return the name of its file."""
        name = f"reproducers/test_finding_{len(self.findings.files) + 1}.py"
        self.findings.files[name] = text
        return name

    def _finding(
        self,
        difference: OutcomeDifference,
        reason: str,
        place: tuple[str, OracleEntry] | None = None,
        file: str | None = None,
    ) -> PrFinding:
        """Return a difference as reports show it. `place` is its function and oracle entry, if those are settled."""
        origin, entry = place or self.tally.place(difference)
        oracle, program = self.oracles[origin], difference.trial.program
        return PrFinding(
            title=_title(difference, oracle),
            function=oracle.name,
            origin=origin,
            line=oracle.line,
            kind=difference.kind,
            code="\n".join([*([f"# in {program.host.test}"] if program.host else []), *statements_of(difference)]),
            expression=difference.expression,
            before=_cut(difference.before, difference.after),
            after=_cut(difference.after, difference.before),
            oracle_entry=entry.id,
            oracle_text=entry.text,
            found_by=", then ".join([function_of(program.source), *program.mutations]),
            reason=reason,
            reproducer=file,
        )

    def _of_test(self, result: TestResult, suites: Suites) -> None:
        """Add a regression for a test that the head has kept and fails, whatever the change says.

        Its reproducer is one call of the test if that shows the failure, or else the whole test, or else its file.
        """
        ruling = Ruling("regression", f"{KEPT_TEST} {function_of(result.id)}, and fails it.")
        reader, passed = self.readers["base"], suites.of_base["base"][result.id]
        calls = list(islice(reader.taken_apart(passed), 3 if result.status == "hung" else None))
        for programs in calls, [each.fallback for each in calls if each.fallback], reader.whole(passed):
            trials = self.runner.run([each.job(1 + 2 * passed.work) for each in dict.fromkeys(programs)])
            shown = (each for trial in trials for each in differences(trial) if each.kind not in ("protocol", "slow"))
            for first in sorted(shown, key=plainness)[:_VERIFIED]:
                if _has(self.findings.regressions, self.tally.place(first)[0], first.kind):
                    return
                difference = self.confirmer.rerun(first)
                if not isinstance(difference, str) and self._report(difference, ruling, lambda _: True):
                    return
        copy = self._file(self.impact.trees["base"].text(file_of(result.id)))
        reason = f"{ruling.reason} It could not be made to stand alone, so its file is given: run it in its place."
        self.findings.regressions.append(self._test_finding(result, suites, reason, copy))

    def _test_finding(self, result: TestResult, suites: Suites, reason: str, file: str | None = None) -> PrFinding:
        """Return a finding for one of the project's own tests, put down to a changed function that it ran."""
        lines = self.reach.lines({"base": suites.of_base["base"][result.id].arcs, "head": result.arcs})
        oracle = self.oracles[min(self.reach.functions(lines), default=None) or f"{self.impact.first_file}::"]
        entry = oracle.add("import" if oracle.origin.endswith("::") else "tests")
        kinds: dict[str, DifferenceKind] = {"hung": "hang", "crashed": "crash"}
        kind = kinds.get(result.status, "failure")
        return PrFinding(
            title=f"{oracle.name} {WHAT[kind]}",
            function=oracle.name,
            origin=oracle.origin,
            line=oracle.line,
            kind=kind,
            code=f"# pytest {result.id}",
            expression="",
            before="passes",
            after=_cut(f"fails: {result.message}", ""),
            oracle_entry=entry.id,
            oracle_text=entry.text,
            found_by=function_of(result.id),
            reason=reason,
            reproducer=file,
        )


def _title(difference: OutcomeDifference, oracle: Oracle) -> str:
    program, error = difference.trial.program, difference.new_error
    if difference.kind == "lost" and program.signal:
        return program.signal.detail
    if program.module and error:
        return f"{program.module} {'is gone' if error.missing == program.module else 'can no longer be imported'}"
    return f"{oracle.name} {WHAT[difference.kind]}"


def _has(findings: list[PrFinding], origin: str, kind: DifferenceKind) -> bool:
    return any((each.origin, each.kind) == (origin, kind) for each in findings)


def _varied(group: list[_RuledDifference], most: int) -> Iterable[_RuledDifference]:
    """Return at most `most` of a group, with the first difference in each expression ahead of the repeats."""
    seen: set[str] = set()

    def is_repeat(pair: _RuledDifference) -> bool:
        repeat = pair.difference.expression in seen
        seen.add(pair.difference.expression)
        return repeat

    return sorted(group, key=is_repeat)[:most]


def _cut(text: str, other: str) -> str:
    """Cut a long text down to the part around the first place where it differs from `other`."""
    if len(text) <= _LONGEST:
        return text
    same = len(commonprefix([text, other]))  # noqa: RUF071 (these are not paths)
    start = max(0, same - _LONGEST // 3)
    end = start + _LONGEST
    return ("..." if start else "") + text[start:end] + ("..." if end < len(text) else "")
