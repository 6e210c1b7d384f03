"""What an LLM is asked for, and the form that each answer must have."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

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


def _drop_description(schema: dict[str, Any]) -> None:
    schema.pop("description", None)


class _Answer(BaseModel):
    """The form of an answer. Its schema goes into the question and the cache's key, so docstrings are kept out."""

    model_config = ConfigDict(json_schema_extra=_drop_description)


class IntentAnswer(_Answer):
    """An LLM's reading of what the change is for, and of the new behaviour that its text announces."""

    change_type: Literal["refactor", "fix", "feature", "change"]
    expected_changes: _Sentences
    backward_compatible: bool


class OracleAnswer(_Answer):
    """An LLM's sentences on one function: what must stay, what may change, the set-up, and the branches to take."""

    preserved: _Sentences
    changed: _Sentences
    setup: _Sentences
    control_flow: _Sentences


class Test(_Answer):
    """One test that an LLM wrote: its code, and the number, from 1, of the oracle entry that it covers."""

    entry: int
    code: Annotated[str, Field(max_length=1500)]


class TestsAnswer(_Answer):
    """The one to eight tests that an LLM gives in one answer."""

    tests: Annotated[list[Test], Field(min_length=1, max_length=8)]


class JudgementAnswer(_Answer):
    """An LLM's answers to five questions about one difference, with its reason."""

    model_config = ConfigDict(title="Judgement")

    reason: _Sentence
    any_difference: bool
    success_became_failure: bool
    exception_changed: bool
    result_changed_unexpectedly: bool
    twice_as_slow: bool

    @property
    def is_regression(self) -> bool:
        """Whether it reports a new failure, another exception, an unexpected result or twice the time."""
        has_failed = self.success_became_failure or self.exception_changed
        return has_failed or self.result_changed_unexpectedly or self.twice_as_slow
