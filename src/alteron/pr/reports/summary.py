"""The content of pr_summary.json, from which every other report is made."""

from typing import Literal

from pydantic import BaseModel

from alteron.pr.change.intent import TRAILER
from alteron.pr.change.signals import Signal
from alteron.pr.differences import DifferenceKind
from alteron.storage.folders import Document

PrVerdict = Literal["regression", "clean", "inconclusive"]

KEPT_TEST = "The head keeps"
EXIT_CODES: dict[PrVerdict, int] = {"clean": 0, "regression": 1, "inconclusive": 2}


class PrFinding(BaseModel):
    """One reported difference: the function at fault, the test that shows it, both outcomes, and how it was judged."""

    title: str
    function: str
    origin: str
    line: int
    kind: DifferenceKind
    code: str
    expression: str
    """What was compared after `code`. Empty if it was how `code` itself ends."""
    before: str
    after: str
    oracle_entry: str
    oracle_text: str
    found_by: str
    reason: str
    reproducer: str | None

    @property
    def is_of_a_kept_test(self) -> bool:
        """Whether one of the project's own tests shows it, so that no declaration can account for it."""
        return self.reason.startswith(KEPT_TEST)

    @property
    def declaration(self) -> str:
        """The line that declares this difference in a commit message or a description."""
        return f"{TRAILER}: {self.function} ({self.kind})"

    @property
    def place(self) -> str:
        """The file and line of the function at fault, as "file:line"."""
        return f"{self.origin.partition('::')[0]}:{self.line}"


class FunctionRow(BaseModel):
    """One changed function in the report: how much of its change was reached, and with what result."""

    name: str
    file: str
    status: Literal["changed", "added", "removed"]
    n_lines: int
    """How many of its statements changed."""
    unreached: list[int]
    """The lines of those that no test ran: on the head, or on the base where lines were only deleted."""
    n_tests: int
    signals: list[str]
    result: Literal["regression", "review", "intended", "same", "unreached", "not compared"]


class StatedIntent(BaseModel):
    """What the change says of itself: its kinds, the behaviour that it announces, and whether that breaks callers."""

    kinds: list[str] = []
    expected_changes: list[str] = []
    breaks_compatibility: bool = False


class PrSummary(Document):
    """The result of one run of `alteron pr`, as stored in pr_summary.json. `findings` holds the regressions."""

    file_name = "pr_summary.json"
    remedy = "Run `alteron pr` again."

    verdict: PrVerdict
    exit_code: int
    reason: str
    base: str
    head: str
    intent: StatedIntent = StatedIntent()
    findings: list[PrFinding] = []
    review: list[PrFinding] = []
    intended: list[PrFinding] = []
    unconfirmed: list[PrFinding] = []
    flaky: list[PrFinding] = []
    tolerated: list[PrFinding] = []
    functions: list[FunctionRow] = []
    signals: list[Signal] = []
    n_existing_tests: int = 0
    n_generated_tests: int = 0
    isolation: str = "nothing was run"
    environment: str = "none was needed"
    llm: str = "none"
    notes: list[str] = []
    reports_written: list[str] = []

    @property
    def others(self) -> dict[str, list[PrFinding]]:
        """The differences that are not regressions, under their headings. A heading with none is left out."""
        listed = {
            "Unconfirmed": self.unconfirmed,
            "Review": self.review,
            "Intended": self.intended,
            "Flaky": self.flaky,
            "Tolerated": self.tolerated,
        }
        return {title: findings for title, findings in listed.items() if findings}

    @property
    def signature(self) -> dict[str, str]:
        """The facts of the run, as text under headings: commits, intent, tests, environment, isolation and LLM."""
        return {
            "Commits": f"{self.base[:12]} (base), {self.head[:12]} (head)",
            "Intent": ", ".join(self.intent.kinds) + (", and breaking" if self.intent.breaks_compatibility else ""),
            "Tests": f"{self.n_existing_tests:,} existing, {self.n_generated_tests:,} generated",
            "Environment": self.environment,
            "Isolation": self.isolation,
            "LLM": self.llm,
        }
