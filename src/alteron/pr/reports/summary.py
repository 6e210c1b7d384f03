"""pr_summary.json."""

from typing import Literal

from pydantic import BaseModel

from alteron.pr.change.signals import Signal
from alteron.pr.differences import Kind
from alteron.storage.folders import Document

Verdict = Literal["regression", "clean", "inconclusive"]

EXIT_CODES: dict[Verdict, int] = {"clean": 0, "regression": 1, "inconclusive": 2}


class Finding(BaseModel):
    title: str
    function: str
    origin: str
    line: int
    kind: Kind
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
    def place(self) -> str:
        return f"{self.origin.partition('::')[0]}:{self.line}"


class Function(BaseModel):
    name: str
    file: str
    status: Literal["changed", "added", "removed"]
    n_lines: int
    """Its changed statements."""
    unreached: list[int]
    """Their lines: on the head, or on the base where lines were only deleted."""
    n_tests: int
    signals: list[str]
    result: Literal["regression", "intended", "same", "unreached", "not compared"]


class StatedIntent(BaseModel):
    kinds: list[str] = []
    expected_changes: list[str] = []
    breaks_compatibility: bool = False


class PrSummary(Document):
    file_name = "pr_summary.json"
    remedy = "Run `alteron pr` again."

    verdict: Verdict
    exit_code: int
    reason: str
    base: str
    head: str
    intent: StatedIntent = StatedIntent()
    findings: list[Finding] = []
    intended: list[Finding] = []
    unconfirmed: list[Finding] = []
    flaky: list[Finding] = []
    tolerated: list[Finding] = []
    functions: list[Function] = []
    signals: list[Signal] = []
    n_existing_tests: int = 0
    n_generated_tests: int = 0
    isolation: str = "nothing was run"
    environment: str = "none was needed"
    llm: str = "none"
    notes: list[str] = []
    reports_written: list[str] = []

    @property
    def others(self) -> dict[str, list[Finding]]:
        """The differences that do not block, under their headings."""
        listed = {
            "Unconfirmed": self.unconfirmed,
            "Intended": self.intended,
            "Flaky": self.flaky,
            "Tolerated": self.tolerated,
        }
        return {title: findings for title, findings in listed.items() if findings}

    @property
    def signature(self) -> dict[str, str]:
        return {
            "Commits": f"{self.base[:12]} (base), {self.head[:12]} (head)",
            "Intent": ", ".join(self.intent.kinds) + ", and breaking" * self.intent.breaks_compatibility,
            "Tests": f"{self.n_existing_tests:,} existing, {self.n_generated_tests:,} generated",
            "Environment": self.environment,
            "Isolation": self.isolation,
            "LLM": self.llm,
        }
