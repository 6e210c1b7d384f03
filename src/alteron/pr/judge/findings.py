"""Differences grouped by function and kind, and one of each group confirmed, shrunk and written as a test."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import islice
from os.path import commonprefix
from typing import NamedTuple

from alteron.pr.change.impact import Impact
from alteron.pr.differences import WHAT, DifferenceKind, OutcomeDifference, differences
from alteron.pr.execute.program import arcs_of, run_programs
from alteron.pr.execute.replies import TestResult
from alteron.pr.execute.suite import Suites, function_of
from alteron.pr.execute.workers import WorkerPair
from alteron.pr.generate.existing import TestReader
from alteron.pr.judge.case import Ruling
from alteron.pr.judge.confirm import Confirmer
from alteron.pr.judge.reproducer import statements_of, write_reproducer
from alteron.pr.judge.rules import Rules
from alteron.pr.judge.shrink import shrink
from alteron.pr.judge.tally import TrialTally, plainness
from alteron.pr.oracles import Oracle, OracleEntry, Oracles
from alteron.pr.reach import LineReach
from alteron.pr.reports.summary import PrFinding

SecondOpinion = Callable[[OutcomeDifference, Oracle, Ruling], Ruling]

_MOST_FINDINGS, _MOST_LISTED, _MOST_TESTS = 8, 20, 3
_RERUN, _VERIFIED = 8, 3  # of a group's differences
_SHRINKING = 2.0  # seconds a finding
_GRAVEST_FIRST: list[DifferenceKind] = list(WHAT)
_CHANCE = re.compile(r"random|uuid|\.(utc)?now\(|\.today\(|\.time\(")  # in a test itself
_LONGEST = 300  # characters of a value


class _RuledDifference(NamedTuple):
    difference: OutcomeDifference
    ruling: Ruling


@dataclass
class Findings:
    """All of a run's findings, in lists by how they were judged, with the reproducers' texts by file name."""

    regressions: list[PrFinding] = field(default_factory=list)
    intended: list[PrFinding] = field(default_factory=list)
    tolerated: list[PrFinding] = field(default_factory=list)
    flaky: list[PrFinding] = field(default_factory=list)
    unconfirmed: list[PrFinding] = field(default_factory=list)
    """Unintended and steady, but with no reproducer that tells the commits apart, or past the most that get one."""
    files: dict[str, str] = field(default_factory=dict)


@dataclass
class Judge:
    """The last stage of one run, which turns failed tests and differences into findings."""

    impact: Impact
    oracles: Oracles
    reach: LineReach
    tally: TrialTally
    rules: Rules
    workers: WorkerPair
    confirmer: Confirmer
    second_opinion: SecondOpinion | None
    findings: Findings = field(default_factory=Findings)

    def judge(self, suites: Suites) -> Findings:
        """Return the findings from the project's broken and flaky tests, and from the generated tests' differences.

        Differences are grouped by ruling, function and kind, and each group gives at most one finding, the gravest
        kinds first.
        """
        for result in suites.broken[:_MOST_TESTS]:
            self._of_test(result, suites)
        for result in suites.flaky[:_MOST_LISTED]:
            self.findings.flaky.append(self._test_finding(result, suites, "Its outcome changes from run to run."))
        groups: dict[tuple[str, str, DifferenceKind], list[_RuledDifference]] = defaultdict(list)
        for each in sorted(self.tally.differences, key=plainness):
            ruling = self.rules.rule(each)
            groups[ruling.verdict, self.tally.place(each)[0], each.kind].append(_RuledDifference(each, ruling))
        for verdict, origin, kind in sorted(groups, key=lambda key: _GRAVEST_FIRST.index(key[-1])):
            listed = self.findings.regressions if verdict == "regression" else self.findings.intended
            # Of course a function that is gone fails too.
            is_gone = origin not in self.impact.defined["head"] and _has(listed, origin, "lost") and kind == "failure"
            if not (is_gone or _has(listed, origin, kind)):
                self._of_group(groups[verdict, origin, kind])
        return self.findings

    def _of_group(self, group: list[_RuledDifference]) -> None:
        """Add a finding for the first difference of a group that holds when it is run again.

        A flaky test must not hide a steady one, so several are tried.
        """
        flaky, unverified = None, []
        is_costly = group[0].difference.kind in ("hang", "slow")
        if group[0].ruling.verdict == "tolerated":
            if is_costly or len(self.findings.tolerated) >= _MOST_LISTED:
                return
            group = group[:1]
        for first, ruling in _varied(group, 2 if is_costly else _RERUN):
            difference = self.confirmer.rerun(first)
            if isinstance(difference, str):
                is_chance = _CHANCE.search(first.trial.program.code)
                if difference == "flaky" and self.reach.entered(arcs_of(first.trial)) and not is_chance:
                    flaky = flaky or first
                continue
            ruling = ruling if difference.kind == first.kind else self.rules.rule(difference)
            if self.second_opinion and not ruling.is_settled:
                ruling = self.second_opinion(difference, self.oracles[self.tally.place(difference)[0]], ruling)
            if ruling.verdict != "regression":
                listed = self.findings.intended if ruling.verdict == "intended" else self.findings.tolerated
                listed.append(self._finding(difference, ruling.reason))
                return
            if len(self.findings.regressions) >= _MOST_FINDINGS:
                reason = f"Only the first {_MOST_FINDINGS} findings get a reproducer."
                self.findings.unconfirmed.append(self._finding(difference, reason))
                return
            if self._report(difference, ruling, lambda each: self.rules.rule(each).verdict == "regression"):
                return
            unverified.append(difference)
            if len(unverified) == _VERIFIED:
                break
        if unverified and not is_costly:
            reason = "It showed in every rerun, but its reproducer did not tell the commits apart under pytest."
            self.findings.unconfirmed.append(self._finding(unverified[0], reason))
        elif flaky or unverified:
            self.findings.flaky.append(self._finding(flaky or unverified[0], "It did not show in every rerun."))

    def _report(
        self, difference: OutcomeDifference, ruling: Ruling, holds: Callable[[OutcomeDifference], bool]
    ) -> bool:
        """Shrink a difference and add it as a regression, if pytest confirms its reproducer.

        Tell whether it did. `holds` says whether a smaller difference is still a regression.
        """
        origin, entry = self.tally.place(difference)
        small = difference
        if difference.kind not in ("hang", "slow"):
            small = shrink(difference, self.workers, holds, _SHRINKING)
        name = f"{self.oracles[origin].name} {difference.kind}"
        for each in dict.fromkeys([small, difference]):
            about = f"{self._finding(each, '', (origin, entry)).title}. This passes on the base, and fails on the head."
            text = write_reproducer(each, name, about)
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
            code="\n".join(statements_of(difference)),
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
        ruling = Ruling("regression", f"The head keeps {function_of(result.id)}, and fails it.")
        reader = TestReader(self.impact.trees["base"])
        for programs in reader.taken_apart(result.id), reader.whole(result.id):
            batch = list(islice(dict.fromkeys(programs), 3 if result.status == "hung" else 100))
            trials = run_programs(self.workers, batch, 2)
            shown = (each for trial in trials for each in differences(trial) if each.kind not in ("protocol", "slow"))
            for first in sorted(shown, key=plainness)[:_VERIFIED]:
                if _has(self.findings.regressions, self.tally.place(first)[0], first.kind):
                    return
                difference = self.confirmer.rerun(first)
                if not isinstance(difference, str) and self._report(difference, ruling, lambda _: True):
                    return
        copy = self._file(self.impact.trees["base"].text(result.id.partition("::")[0]))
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
