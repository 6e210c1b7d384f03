"""What an LLM is asked for, and the form that each answer must have."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

_Sentence = Annotated[str, Field(min_length=1, max_length=300)]
_Sentences = Annotated[list[_Sentence], Field(max_length=4)]

INTENT = "Say what this change is for. List only changes of behaviour that its text announces, naming the functions."
ORACLE = (
    "For this function, list the behaviour that must be preserved, the behaviour that is meant to change, what a test "
    "must set up, and the inputs that take each changed branch."
)
TESTS = (
    "Write {count} tests for the listed oracle entries. Each has the `entry` number that it covers, and `code`: a few "
    "lines of Python that import the public API and end in one call. Write no assertion, since results are compared "
    "between the two versions. Prefer boundary inputs that worked before the change."
)
JUDGEMENT = "One test ran before and after the change. Answer the five questions against the intent and the oracle."


class IntentAnswer(BaseModel):
    change_type: Literal["refactor", "fix", "feature", "change"]
    expected_changes: _Sentences
    backward_compatible: bool


class OracleAnswer(BaseModel):
    preserved: _Sentences
    changed: _Sentences
    setup: _Sentences
    control_flow: _Sentences


class Test(BaseModel):
    entry: int
    code: Annotated[str, Field(max_length=1500)]


class TestsAnswer(BaseModel):
    tests: Annotated[list[Test], Field(min_length=1, max_length=8)]


class Judgement(BaseModel):
    reason: _Sentence
    any_difference: bool
    success_became_failure: bool
    exception_changed: bool
    result_changed_unexpectedly: bool
    twice_as_slow: bool

    @property
    def is_regression(self) -> bool:
        return (
            self.success_became_failure
            or self.exception_changed
            or self.result_changed_unexpectedly
            or self.twice_as_slow
        )
