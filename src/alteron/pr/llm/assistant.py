"""What an LLM adds to each stage. Its opinion can put a difference up for review, and can neither block nor hide it."""

import ast
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from alteron.console import say
from alteron.pr.budget import Budget
from alteron.pr.change.impact import Impact
from alteron.pr.change.intent import Intent, Statement
from alteron.pr.differences import OutcomeDifference
from alteron.pr.execute.program import Program
from alteron.pr.generate.search import Search
from alteron.pr.judge.case import Ruling
from alteron.pr.judge.reproducer import statements_of
from alteron.pr.llm import answers
from alteron.pr.llm.client import LlmClient
from alteron.pr.llm.repair import repaired
from alteron.pr.oracles import Oracle, OracleEntry, Oracles
from alteron.pr.surface import Surface

_BASE_TESTS, _MORE_TESTS = 24, 40
_CHANGED, _PRESERVED = 5, 2  # the weight of an entry
_MOST_FUNCTIONS, _A_QUESTION, _AN_ENTRY = 6, 8, 3
_SOURCE, _TEXT = 3000, 3000  # characters
_FOR_JUDGEMENT = 0.15  # of the tokens


def shares(total: int, weights: Sequence[int]) -> list[int]:
    """Split `total` into whole numbers in proportion to the weights, by largest remainder.

    If all weigh 0, so is each share.
    """
    exact = [total * weight / (sum(weights) or 1) for weight in weights]
    whole = list(map(int, exact))
    for at in sorted(range(len(exact)), key=lambda at: whole[at] - exact[at])[: round(sum(exact)) - sum(whole)]:
        whole[at] += 1
    return whole


class Assistant:
    """An LLM's part in one run: it reads the intent, adds to the oracles, writes tests and gives second opinions."""

    def __init__(self, client: LlmClient, impact: Impact) -> None:
        self._client, self._impact = client, impact
        self._text = ""
        self._counts: Counter[str] = Counter()

    def _sources(self, origin: str) -> dict[str, object]:
        """Return the code of each version of a function, for a question."""
        changed = self._impact.functions.get(origin)
        versions = changed.versions if changed else {}
        return {f"code_on_{side}": ast.unparse(each.nodes[-1])[:_SOURCE] for side, each in versions.items()}

    def _chosen(self, oracles: Oracles) -> list[Oracle]:
        """Return the oracles of the few functions most at risk that both commits have."""
        both = (origin for origin, each in self._impact.functions.items() if len(each.versions) == 2)
        return sorted((oracles[origin] for origin in both), key=lambda each: -each.score)[:_MOST_FUNCTIONS]

    def read_intent(self, intent: Intent) -> Intent:
        """Return the intent with the LLM's reading added, if the rules could not tell the kind of change.

        Otherwise, or without an answer, it is returned as it is.
        """
        self._text = "\n".join(each.text for each in intent.statements)[:_TEXT]
        names = [each.latest.qualname for each in self._impact.functions.values()][:30]
        data = {"text": self._text, "changed_functions": names}
        answer = self._client.ask(answers.IntentAnswer, answers.INTENT, data, 300)
        # To call it a refactoring would make the rules stricter, and so could block on an opinion.
        if answer is None or answer.change_type == "refactor" or intent.kinds != ["unknown"]:
            return intent
        texts = list(answer.expected_changes)
        if not answer.backward_compatible:
            texts.append("A breaking change.")
        added = (Statement(text, "the LLM's reading", answer.change_type) for text in texts or [answer.change_type])
        return replace(intent, statements=(*intent.statements, *added))

    def write_oracles(self, oracles: Oracles) -> None:
        """Ask for entries and hints for the six functions most at risk, and add them to their oracles."""
        say("Asking the LLM for oracles.", "dim")
        for oracle in self._chosen(oracles):
            signals = [each.text for each in oracle.preserved if each.aspect == "signal"]
            data = {"intent": self._text, **self._sources(oracle.origin), "callers": oracle.callers, "risks": signals}
            if answer := self._client.ask(answers.OracleAnswer, answers.ORACLE, data, 500, spare=0.7):
                for text in answer.preserved:
                    oracle.add("llm", text)
                for text in answer.changed:
                    oracle.add("llm", text, changed=True)
                oracle.setup += answer.setup
                oracle.control_flow += answer.control_flow

    def write_tests(self, oracles: Oracles, surface: Surface, search: Search, budget: Budget) -> None:
        """Ask for tests of the functions most at risk, repair them, and run them through `search`.

        A first round is shared out by the oracles' entries, and a second aims at those that no test has covered.
        """
        say("Asking the LLM for tests.", "dim")
        chosen = self._chosen(oracles)

        def run(programs: Iterable[Program]) -> None:
            search.run(programs, budget)

        public = [name for name in reversed(surface.public["base"]) if "." not in name.name]
        imports = {name.name: f"from {name.module} import {name.name}" for name in public}
        imports |= {name.module.partition(".")[0]: f"import {name.module}" for name in public}
        weights = [_CHANGED * len(each.changed) + _PRESERVED * len(each.preserved) for each in chosen]
        for oracle, count in zip(chosen, shares(_BASE_TESTS, weights), strict=True):
            self._ask_for_tests(oracle, oracle.entries, count, imports, run)
        gaps = [[entry for entry in each.entries if not entry.tests] for each in chosen]
        for oracle, entries, count in zip(chosen, gaps, shares(_MORE_TESTS, list(map(len, gaps))), strict=True):
            self._ask_for_tests(oracle, entries, min(count, _AN_ENTRY * len(entries)), imports, run)

    def _ask_for_tests(
        self,
        oracle: Oracle,
        entries: Sequence[OracleEntry],
        count: int,
        imports: Mapping[str, str],
        run: Callable[[Iterable[Program]], None],
    ) -> None:
        written: list[str] = []
        for done in range(0, count, _A_QUESTION):
            wanted = min(_A_QUESTION, count - done)
            data = {
                **self._sources(oracle.origin),
                "setup": oracle.setup,
                "control_flow": oracle.control_flow,
                "oracle_entries": {number: entry.text for number, entry in enumerate(entries, 1)},
                "written_already": written,
            }
            task = answers.TESTS.format(count=wanted)
            answer = self._client.ask(answers.TestsAnswer, task, data, 100 + 120 * wanted, _FOR_JUDGEMENT)
            if answer is None:
                return
            for test in answer.tests[:wanted]:
                written.append(test.code[-200:])
                programs = repaired(test.code, imports) if 1 <= test.entry <= len(entries) else []
                self._counts["tests"] += 1
                if programs:
                    entry, before = entries[test.entry - 1], entries[test.entry - 1].tests
                    run(replace(program, entry=entry.id) for program in programs)
                    if entry.tests > before:
                        self._counts["covering"] += 1

    def judge(self, difference: OutcomeDifference, oracle: Oracle, ruling: Ruling) -> Ruling:
        """Return "review" if the LLM disagrees on whether a difference is a regression, or else `ruling`.

        An answer that denies any difference is ignored.
        """
        data = {
            "intent": self._text,
            "preserved": [each.text for each in oracle.preserved],
            "meant_to_change": [each.text for each in oracle.changed],
            "test": "\n".join([*statements_of(difference), difference.expression])[-_SOURCE:],
            "before": difference.before[:500],
            "after": difference.after[:500],
        }
        answer = self._client.ask(answers.JudgementAnswer, answers.JUDGEMENT, data, 200)
        if answer is None or not answer.any_difference:  # there is one: it was run
            return ruling
        self._counts["judged"] += 1
        if answer.is_regression == (ruling.verdict == "regression"):
            return ruling
        otherwise = "pass" if answer.is_regression else "block"
        return Ruling("review", f"The rules alone would {otherwise} it, but the LLM says: {answer.reason}")

    def account(self) -> str:
        """Return one line for the report, which counts the LLM's requests, tokens, tests and judgements."""
        it, counts = self._client, self._counts
        return (
            f"{it.endpoint.model}: {it.n_asked} requests, {it.n_invalid} invalid answers, "
            f"{it.n_cached} from the cache, {it.tokens:,} tokens; "
            f"{counts['tests']} tests, of which {counts['covering']} reached the change; "
            f"{counts['judged']} differences judged"
        )

    @property
    def notes(self) -> list[str]:
        """Notes for the report: why the LLM was given up on, and how many questions the budget ruled out, if so."""
        client, notes = self._client, []
        if client.stopped:
            notes.append(f"The LLM was given up on, so the built-in tests and rules did the rest: {client.stopped}")
        if client.n_unaffordable:
            notes.append(f"{client.n_unaffordable} questions were not put to the LLM, to stay within --llm-tokens.")
        return notes
