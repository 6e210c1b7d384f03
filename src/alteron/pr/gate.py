"""`alteron pr` from start to end: intent and impact, oracles, tests, and judgement."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import monotonic

from alteron.console import say
from alteron.errors import count, listing
from alteron.pr.change.git import Commits, ignored_files, read_commits
from alteron.pr.change.impact import Impact
from alteron.pr.change.intent import read_description, read_intent
from alteron.pr.change.other_files import OtherFiles, sort_other_files
from alteron.pr.change.signals import read_signals
from alteron.pr.execute.failure import SetupError
from alteron.pr.execute.requirements import read_requirements
from alteron.pr.execute.sandbox import new_sandbox
from alteron.pr.execute.suite import SuiteRunner, Suites, function_of
from alteron.pr.execute.workers import serving
from alteron.pr.generate.built_in import BuiltInGenerator
from alteron.pr.generate.search import Search
from alteron.pr.judge.confirm import Confirmer
from alteron.pr.judge.findings import Findings, Judge
from alteron.pr.judge.rules import Rules
from alteron.pr.judge.tally import TrialTally
from alteron.pr.llm.assistant import Assistant
from alteron.pr.llm.client import LlmClient, LlmEndpoint
from alteron.pr.oracles import MOST_FUNCTIONS, Oracles
from alteron.pr.prepare import RunSetup, prepare, read_change
from alteron.pr.reach import LineReach
from alteron.pr.reports.files import write_reports
from alteron.pr.reports.summary import EXIT_CODES, PrSummary, PrVerdict, StatedIntent
from alteron.pr.surface import Surface, survey
from alteron.pr.untested import never_testable, not_installed, not_run
from alteron.pr.verdict import decide, function_rows, missing_libraries, not_loaded

_FOR_EXISTING_TESTS = 0.3  # of the budget


@dataclass(frozen=True)
class PrRequest:
    """What to compare, and how: the options of `alteron pr`."""

    repo: Path
    base: str
    head: str
    output_dir: Path
    description: Path | None
    event: Path | None
    python: Path | None
    budget: float
    """Seconds for running tests. Installing, an LLM, and confirming what was found come on top."""
    llm: LlmEndpoint | None


def gate(request: PrRequest) -> PrSummary:
    """Compare the two commits, write the reports to the output folder, and return their summary.

    A commit that cannot be set up gives an inconclusive verdict, and raises nothing.
    """
    description = read_description(request.description, request.event)
    commits = read_commits(request.repo, request.base, request.head)
    with TemporaryDirectory(prefix="alteron-pr-", ignore_cleanup_errors=True) as folder:
        work = Path(folder).resolve()
        run = _Run(request, commits, read_change(commits, work), description)
        try:
            verdict, reason = run.verdict(work)
        except SetupError as error:
            verdict, reason = "inconclusive", f"No verdict: {error}"
        summary = run.summary(verdict, reason)
        return write_reports(request.output_dir, summary, run.oracles, run.tally.covering, run.findings.files)


class _Run:
    """One run of the gate, with all that it has learnt so far."""

    def __init__(self, request: PrRequest, commits: Commits, impact: Impact, description: str) -> None:
        self._request, self._commits, self._impact = request, commits, impact
        self._intent, self._signals = read_intent(commits.messages, description, impact), read_signals(impact)
        self._assistant = Assistant(LlmClient(request.llm), impact) if request.llm else None
        if self._assistant and impact.modules:
            self._intent = self._assistant.read_intent(self._intent)
        self.oracles, self._reach = Oracles(impact, self._intent, self._signals), LineReach(impact)
        self.tally, self.findings = TrialTally(impact, self._reach, self.oracles), Findings()
        self._notes = list(commits.notes)
        self._ignored = ignored_files(commits)
        self._facts: dict[str, object] = {}

    def verdict(self, work: Path) -> tuple[PrVerdict, str]:
        """Return the verdict and its reason.

        Tests are run only if the change may affect what users run. `work` is a scratch folder.
        """
        commits, impact, python = self._commits, self._impact, self._request.python
        other = self._other_files()
        obstacles = list(never_testable(commits, other, bool(python)))
        clean = "the change has no executable part"
        if impact.modules or other.untraced or (other.declarations and not python):
            sandbox = new_sandbox(work / "installing")
            self._facts["isolation"] = sandbox.isolation
            setup = prepare(commits, impact, sandbox, python)
            self._facts["environment"] = setup.description
            self._notes += setup.notes
            if setup.environments:
                obstacles += not_installed(impact, other, setup.environments)
            unseen = list(other.untraced)
            if setup.dependencies_differ:
                unseen.append("the dependencies")
            elif any(each.wheel.is_compiled for each in setup.environments.values()):
                unseen += other.declarations  # they may hold the compiler's flags
            if impact.modules or unseen:
                return self._compare(setup, other, unseen, obstacles)
            clean = "both commits have the same code, and install the same packages"
        elif other.aside:
            clean = "the product is unchanged, and only tests, examples or tools differ"
        elif commits.base == commits.head:
            clean = "the base and the head are one commit"
        elif not impact.paths:
            clean = "nothing changed in the project's folder"
        elif self._ignored:
            clean = "nothing changed that has to be tested"
        return ("inconclusive", f"No verdict: {obstacles[0]}") if obstacles else ("clean", f"Clean: {clean}.")

    def _other_files(self) -> OtherFiles:
        """Sort the changed files that are not the product's Python, and note those that will not be run."""
        impact = self._impact
        lists = {path for tree in impact.trees.values() for path in read_requirements(tree).requirements_files(tree)}
        other = sort_other_files(impact, self._ignored, lists)
        if self._ignored:
            self._notes.append(f"The base's .gitattributes asks for no test of {listing(self._ignored, most=4)}.")
        if examples := [path for path in other.aside if path not in impact.changed_tests]:
            self._notes.append(f"Not taken for part of the product, and so not run: {listing(examples, most=4)}.")
        return other

    def _compare(
        self, setup: RunSetup, other: OtherFiles, unseen: list[str], obstacles: list[str]
    ) -> tuple[PrVerdict, str]:
        """Run existing and generated tests on both commits, and return the verdict and its reason.

        `unseen` is what changed out of a tracer's sight, and `obstacles` rule out a clean verdict.
        """
        impact, reach, budget = self._impact, self._reach, self._request.budget
        with ExitStack() as stack:
            workers = stack.enter_context(serving(setup.checkouts))
            surface = survey(workers, impact)
            changed = count(len(impact.functions), "changed function")
            say(f"Running the existing tests on both commits, for {changed}.", "dim")
            started = monotonic()
            runner = SuiteRunner(setup.checkouts, impact, {side: surface.targets(side) for side in impact.trees})
            failed_imports = [trial for trial in surface.imports if trial.base.succeeded and not trial.head.succeeded]
            if obstacle := next(missing_libraries(surface), None):
                return "inconclusive", f"No verdict: {obstacle}"
            suites = runner.run_all(budget * (1 if unseen else _FOR_EXISTING_TESTS), thorough=bool(unseen))
            left = max(budget - (monotonic() - started), budget / 2)
            self._learn(surface, suites)

            say("Generating tests.", "dim")
            search = Search(workers, reach, frozenset(impact.classes), self.tally.add, Random(0))
            for trial in failed_imports:
                if surface.is_offered(trial.program.module):
                    self.tally.add(trial)
            losses = list(surface.losses())
            self._signals += dict.fromkeys(each.signal for each in losses if each.signal)
            search.run([*losses, *surface.constants()], monotonic() + budget)
            built_in, deadline = BuiltInGenerator(impact, surface, self.oracles, suites, search), monotonic() + left
            built_in.generate(self._signals, deadline)
            if self._assistant:
                left = deadline - monotonic()
                self._assistant.write_tests(self.oracles, surface, search)
                deadline = monotonic() + left
            built_in.augment(deadline)

            rules = Rules(impact, self._intent, self._signals, reach, suites, self.tally)
            loaded = [each.program.module for each in surface.imports if each.base.succeeded and each.head.succeeded]
            confirmer = Confirmer(setup.checkouts, loaded, stack)
            opinion = self._assistant.judge if self._assistant else None
            judge = Judge(impact, self.oracles, reach, self.tally, rules, workers, confirmer, opinion)
            self.findings = judge.judge(suites)
        if unseen:
            self._notes.append(f"No tracer sees {listing(unseen, most=4)}, so no test was aimed at that.")
        obstacles = [*not_loaded(surface), *obstacles, *not_run(other, setup.environments, suites, unseen)]
        reaching = [name for name in suites.compared if reach.lines({"base": suites.of_base["base"][name].arcs})]
        n_tests = len(self.tally.covering) + len(reaching)
        rows = function_rows(impact, self.oracles, reach, self._signals, self.findings)
        return decide(self.findings, rows, n_tests, next(iter(obstacles), None))

    def _learn(self, surface: Surface, suites: Suites) -> None:
        """Add what the existing tests showed to the lines reached and to the oracles, and note what was left out."""
        self._facts["n_existing_tests"] = len(suites.compared)
        for name in suites.compared:
            ran = {side: results[name].arcs for side, results in suites.of_base.items() if name in results}
            lines = self._reach.lines(ran)
            self._reach.reached |= lines
            for origin in self._reach.functions(lines):
                self.oracles[origin].add("tests").tests += 1
        for result in suites.of_head["head"].values():
            if result.status == "passed":
                self._reach.reached |= self._reach.lines({"head": result.arcs})
        self.oracles.learn(surface, suites, self._reach)
        if self._assistant:
            self._assistant.write_oracles(self.oracles)
        notes, modules, head = self._notes, self._impact.modules, self._impact.trees["head"]
        if useless := [each for each in suites.of_base["base"].values() if each.broke]:
            first = f"{useless[0].id or 'pytest'}: " + useless[0].message.partition("\n")[0]
            notes.append(f"Left out: {count(len(useless), 'test')} or files that fail on the base too, such as {first}")
        if dropped := list(dict.fromkeys(function_of(each.id) for each in suites.retired)):
            notes.append(f"These fail on the head, which has changed or dropped them: {listing(dropped, most=4)}.")
        if odd := [path for path in modules if not head.module_name(path).replace(".", "_").isidentifier()]:
            notes.append(f"No test can import {listing(odd, most=4)}, for a character in the name.")
        if len(self._impact.functions) > MOST_FUNCTIONS:
            notes.append(f"Of the changed functions, the {MOST_FUNCTIONS} most at risk got tests of their own.")

    def summary(self, verdict: PrVerdict, reason: str) -> PrSummary:
        """Return the summary of the run as far as it got, with the given verdict and reason."""
        intent, findings = self._intent, self.findings
        expected = [each.text for each in intent.expected[:20]]
        fields = {
            "verdict": verdict,
            "exit_code": EXIT_CODES[verdict],
            "reason": reason,
            "base": self._commits.base,
            "head": self._commits.head,
            "intent": StatedIntent(
                kinds=list(intent.kinds), expected_changes=expected, breaks_compatibility=intent.breaks_compatibility
            ),
            "findings": findings.regressions,
            "intended": findings.intended,
            "unconfirmed": findings.unconfirmed,
            "flaky": findings.flaky,
            "tolerated": findings.tolerated,
            "functions": function_rows(self._impact, self.oracles, self._reach, self._signals, findings),
            "signals": self._signals,
            "n_generated_tests": self.tally.n_run,
            "llm": self._assistant.account() if self._assistant else "none",
            "notes": [*self._notes, *(self._assistant.notes if self._assistant else ())],
        }
        return PrSummary.model_validate(fields | self._facts)
