"""The project's own tests: the base's on both commits, and then those that the head has changed."""

import ast
import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from time import monotonic

from alteron.pr.change.definitions import definitions
from alteron.pr.change.impact import SIDES, Impact, Side
from alteron.pr.change.roles import TEST_FILE
from alteron.pr.change.tree import Tree
from alteron.pr.execute.checkout import Checkout
from alteron.pr.execute.replies import TestResult
from alteron.pr.execute.workers import IMPORT_SECONDS, on_both

Results = dict[str, TestResult]

_MOST_FILES, _MOST_RERUN, _RERUNS = 60, 12, 2
# The project's own options may start other processes, or ask for plug-ins that are not installed.
OPTIONS = tuple("-q --tb=short -p no:cacheprovider -o addopts= -o filterwarnings= -o required_plugins=".split())


@dataclass
class Suites:
    """The results of the project's own tests on both commits, with those that fail on the head sorted by why."""

    of_base: dict[Side, Results]
    """The base's tests, on each commit."""
    of_head: dict[Side, Results] = field(default_factory=lambda: {side: {} for side in SIDES})
    """The head's changed tests, on each commit."""
    broken: list[TestResult] = field(default_factory=list)
    """Base tests that fail on the head every time, and that the head did not mend."""
    retired: list[TestResult] = field(default_factory=list)
    """Base tests that fail on the head, which has rewritten or removed them."""
    flaky: list[TestResult] = field(default_factory=list)
    uses: dict[str, frozenset[str]] = field(default_factory=dict)
    """The names in each test function."""
    not_run: dict[Side, list[str]] = field(default_factory=dict)
    """Each commit's test functions that name something changed, and that pytest could not run or had no time for."""

    @property
    def compared(self) -> list[str]:
        """The ids of the base's tests that passed on the base, and that have a result on the head."""
        passed = (name for name, result in self.of_base["base"].items() if result.status == "passed")
        return [name for name in passed if _result_of(name, self.of_base["head"])]

    @property
    def witnesses(self) -> list[tuple[TestResult, TestResult]]:
        """The head's changed tests that pass there and break on the base, and so show what was meant to change.

        Each is a pair of its result on the base and on the head.
        """
        passed = (result for result in self.of_head["head"].values() if result.status == "passed")
        pairs = ((_result_of(new.id, self.of_head["base"]), new) for new in passed)
        return [(old, new) for old, new in pairs if old and old.broke]


def function_of(test_id: str) -> str:
    """Return a test's id without its parameters: `test_a.py::test_b` for `test_a.py::test_b[1]`."""
    return test_id.partition("[")[0]


def _result_of(test_id: str, results: Results) -> TestResult | None:
    """Return a test's result, or the failure to collect its file or any file, or None if it did not run."""
    if test_id in results:
        return results[test_id]
    uncollected = results.get(test_id.partition("::")[0]) or results.get("")
    return uncollected.model_copy(update={"id": test_id}) if uncollected else None


def _tests(tree: Tree) -> Iterator[tuple[str, frozenset[str], str]]:
    """Yield each test function's id, the names that it uses, and its code in a form to compare."""
    for path in filter(TEST_FILE.fullmatch, tree.tests):
        for each in definitions(path, tree.parsed(path) or ast.Module([], [])).values():
            if each.name.startswith("test"):
                yield f"{path}::{each.qualname.replace('.', '::')}", each.uses, "".join(map(ast.dump, each.nodes))


class SuiteRunner:
    """A runner of the project's own tests under pytest, which puts first those that name something changed."""

    def __init__(self, checkouts: Mapping[Side, Checkout], impact: Impact, targets: Mapping[Side, object]) -> None:
        self._checkouts, self._impact, self._targets = checkouts, impact, targets
        self._tests = {
            side: {name: (uses, code) for name, uses, code in _tests(tree)} for side, tree in impact.trees.items()
        }
        self._differ = bool(impact.changed_tests)
        functions = impact.functions.values()
        near = {name for each in functions for name in (each.latest.name, each.latest.owner)}
        near |= {origin.rpartition(":")[2] for origin in impact.classes}
        far = {name for each in functions for above in impact.above(each) for name in (above.name, above.owner)}
        self._relevance = {
            name: (0 if near.isdisjoint(uses) else 4) + (0 if far.isdisjoint(uses) else 1)
            for tests in self._tests.values()
            for name, (uses, _) in tests.items()
        }

    def run_all(self, seconds: float, thorough: bool) -> Suites:
        """Run the base's tests on both commits, and then the head's changed ones, and sort out those that fail.

        `seconds` is the time for the first run. `thorough` is for a change that no tracer sees, so that any test may be
        the one that shows it.
        """
        suites = Suites(on_both(lambda side: self._run(side, "base", seconds, None, thorough)))
        on_head = (_result_of(name, suites.of_base["head"]) for name in suites.compared)
        fell = [each for each in on_head if each and each.broke]
        if self._differ:
            old, new = self._tests["base"], self._tests["head"]
            edited = {name for name in new if old.get(name) != new[name]} | {function_of(each.id) for each in fell}
            # Its cases may come from a table or a file that has changed.
            cases = (name for name in suites.compared if "[" in name and name.partition("::")[0] in self._impact.paths)
            edited |= {function_of(name) for name in cases if suites.of_base["base"][name].related}
            suites.of_head = on_both(lambda side: self._run(side, "head", seconds / 2, edited, True))
        self._sort_out(fell, suites, seconds)
        every = (each for results in (*suites.of_base.values(), *suites.of_head.values()) for each in results.values())
        ran = {function_of(each.id) for each in every if each.status == "passed"}
        for side, tests in self._tests.items():
            suites.uses |= {name: uses for name, (uses, _) in tests.items()}
            left = (name for name in tests if self._relevance[name] and name not in ran)
            suites.not_run[side] = sorted(left, key=lambda name: -self._relevance[name])
        return suites

    def _is_retired(self, test_id: str, on_head: Results) -> bool:
        """Tell whether the head has mended or removed a base test that fails on it."""
        if not self._differ:
            return False
        if now := _result_of(test_id, on_head):
            return not now.broke
        name = function_of(test_id)
        lost_a_case = any(function_of(each) == name for each in on_head)
        return lost_a_case or (name in self._tests["base"] and name not in self._tests["head"])

    def _sort_out(self, fell: list[TestResult], suites: Suites, seconds: float) -> None:
        """Sort the base's tests that fail on the head into retired, flaky and broken.

        They are run again a few at a time, until some that the head keeps have failed on it, and passed on the base, in
        every run.
        """
        on_head, queue = suites.of_head["head"], list[TestResult]()
        for each in fell:
            # If the head's own version of a file runs, the base's failed only on what it imports.
            is_mended = each.status == "uncollected" and self._differ and not _result_of(each.id, on_head)
            if is_mended or self._is_retired(each.id, on_head):
                suites.retired.append(each)
            else:
                queue.append(each)
        queue = list({function_of(each.id): each for each in queue}.values())
        while queue and not suites.broken:
            steady, queue = queue[:_MOST_RERUN], queue[_MOST_RERUN:]
            if late := {function_of(each.id) for each in steady if self._differ and each.id not in on_head}:
                on_head |= self._run("head", "head", seconds, late, True)
                suites.retired += [each for each in steady if self._is_retired(each.id, on_head)]
                steady = [each for each in steady if not self._is_retired(each.id, on_head)]
            for hash_seed in range(1, _RERUNS + 1):
                names = {each.id for each in steady}
                again = on_both(lambda side: self._run(side, "base", seconds, names, True, hash_seed))  # noqa: B023
                for each in list(steady):
                    old, new = (_result_of(each.id, again[side]) for side in SIDES)
                    if (old and old.status != "passed") or (new and not new.broke):
                        steady.remove(each)
                        suites.flaky.append(each)
            suites.broken += steady

    def _run(
        self,
        side: Side,
        tests_of: Side,
        seconds: float,
        only: Collection[str] | None,
        thorough: bool,
        hash_seed: int = 0,
    ) -> Results:
        """Run the tests of one commit, or `only` some, on the code of `side`.

        After a test kills pytest, go on with the rest.
        """
        checkout, tree = self._checkouts[side], self._impact.trees[tests_of]
        if side != tests_of and self._differ:
            checkout = checkout.with_tests_of(tree)
        files = [path for path in self._files(tree, only) if path in tree.files]
        log, job_file = checkout.sandbox.home / "results.jsonl", checkout.sandbox.home / "job.json"
        job = {
            "arguments": [*OPTIONS, *_import_mode(tree), "--continue-on-collection-errors", "--rootdir=.", *files],
            "results": str(log),
            "targets": self._targets[side] if side == tests_of and not hash_seed else [],
            "relevance": self._relevance,
            "only": sorted(only or ()),
            "thorough": thorough,
            # So that a test which only just ends on the base is not taken to hang on the head.
            "limit": max(2, seconds / 6) * (1 if side == "base" else 2),
        }
        results: Results = {}
        deadline = monotonic() + seconds
        while files and (not results or monotonic() < deadline):
            log.write_bytes(b"")
            left = max(deadline - monotonic(), 1)
            job_file.write_text(json.dumps(job | {"seconds": left, "done": list(results)}))
            command = [*checkout.command("suite"), job_file]
            status, output = checkout.confined(hash_seed).run(command, checkout.root, left + seconds + IMPORT_SECONDS)
            results |= {each.id: each for each in map(TestResult.model_validate_json, log.read_bytes().splitlines())}
            if not results and status not in (0, 2, 5):  # pytest did not get as far as collecting
                return {"": TestResult(id="", status="uncollected", message=" ".join(output.split())[-300:])}
            if not (fatal := [each.id for each in results.values() if each.status == "started"]):
                break
            for name in fatal:
                if status is None:
                    results[name] = TestResult(id=name, status="hung", message="it could not be stopped")
                else:
                    results[name] = TestResult(id=name, status="crashed", message="the process died")
        return results

    def _files(self, tree: Tree, only: Collection[str] | None) -> Sequence[str]:
        """Return the test files to run: those of the tests in `only`, or else the most relevant."""
        if only is not None:
            return sorted({name.partition("::")[0] for name in only})
        best = dict.fromkeys(filter(TEST_FILE.fullmatch, tree.tests), 0)
        for name, relevance in self._relevance.items():
            if (path := name.partition("::")[0]) in best:
                best[path] = max(best[path], relevance)
        return sorted(sorted(best, key=lambda path: -best[path])[:_MOST_FILES])


def _import_mode(tree: Tree) -> list[str]:
    """Return the project's --import-mode, if any: the one option without which its tests may not load."""
    settings = "".join(map(tree.text, ("pyproject.toml", "pytest.ini", "setup.cfg", "tox.ini")))
    return re.findall(r"--import-mode=\w+", settings)[:1]
