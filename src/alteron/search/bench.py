"""Asking both versions about new inputs, within a budget."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import inf

from alteron.errors import AlteronError
from alteron.models.model import Model
from alteron.search.trial import Answers, Trial
from alteron.snapshot.search_store import input_key
from alteron.task.inputs import Texts
from alteron.task.output import NO_ANSWER, Output
from alteron.task.tasks import Task

UNSURE = Output("(unsure)", None)
"""From a random model whose repeats disagreed. Nothing is concluded from it."""


@dataclass
class QueriedModel:
    """One of the two versions on a bench, with every answer that is known from it so far."""

    model: Model | None
    """None if it is not at hand, and only its stored answers are."""
    stored: Mapping[str, Output] = field(default_factory=dict)
    """The answers in its snapshot, by `input_key`. They count before the model's own."""
    repeats: int = 1
    """How many calls must agree on each answer."""
    known: dict[Texts, Output] = field(default_factory=dict)

    def can_answer(self, texts: Texts) -> bool:
        """Tell whether an answer to this input can be had."""
        return self.model is not None or input_key(texts) in self.stored

    def recall(self, inputs: Sequence[Texts]) -> Answers | None:
        """Return the known answers to these inputs, at no cost. None if any is unknown or UNSURE."""
        answers = tuple(self.known.get(texts, UNSURE) for texts in inputs)
        return None if UNSURE in answers else answers

    def answer(self, inputs: Sequence[Texts]) -> dict[Texts, Output]:
        """Return an answer to each input: the stored one if there is one, and otherwise the model's."""
        keys = {texts: input_key(texts) for texts in inputs} if self.stored else {}
        answers = {texts: self.stored[key] for texts, key in keys.items() if key in self.stored}
        missing = [texts for texts in inputs if texts not in answers]
        return answers | (predict_or_fail(self.model, missing) if self.model and missing else {})


def predict_or_fail(model: Model, inputs: Sequence[Texts]) -> dict[Texts, Output]:
    """Return a model's answers, with NO_ANSWER for each input on which it raises an error or gives an unknown label.

    Failing on an odd input is behaviour like any other. A model that then fails on a plain source too is broken, and
    that is an error.
    """
    try:
        return replace(model, lenient=True).predict(inputs)
    except AlteronError as error:
        if len(inputs) > 1:
            half = len(inputs) // 2
            return predict_or_fail(model, inputs[:half]) | predict_or_fail(model, inputs[half:])
        try:
            model.afresh().predict(list(model.examples)[:1])
        except AlteronError:
            raise error from None
        return {inputs[0]: Output(NO_ANSWER, None)}


@dataclass
class Bench:
    """The baseline and the candidate, with the budget of calls that they share.

    A call is one input given to one version. No input is asked twice, unless a version's `repeats` says so.
    """

    old: QueriedModel
    new: QueriedModel
    budget: int
    task: Task
    cost: Callable[[Texts], float] = lambda _: 1
    """How many calls an input counts as."""
    calls: float = 0

    @property
    def left(self) -> float:
        """How many calls remain in the budget."""
        return self.budget - self.calls

    def remember(self, trial: Trial, old: Answers, new: Answers) -> None:
        """Take both versions' stored answers to a trial as known, at no cost. A random model's do not count."""
        for version, answers in (self.old, old), (self.new, new):
            if version.repeats == 1:
                version.known.update(zip(trial.inputs, answers, strict=True))

    def ask(self, version: QueriedModel, inputs: Iterable[Texts], most: float = inf) -> bool:
        """Get a version's answers to the inputs that it has not yet answered, and tell whether it got them all.

        It takes them in order, as far as the budget and `most` calls allow, and keeps the answers in `version.known`.
        """
        missing = [texts for texts in dict.fromkeys(inputs) if texts not in version.known]
        affordable = self.pay_for(missing, most, version.repeats)
        runs = [version.answer(affordable) for _ in range(version.repeats)]
        for texts in affordable:
            first = runs[0][texts]
            sure = all(self.task.same_answer(run[texts], first) for run in runs)
            version.known[texts] = first if sure else UNSURE
        return len(affordable) == len(missing)

    def pay_for(self, inputs: Sequence[Texts], most: float = inf, repeats: int = 1) -> Sequence[Texts]:
        """Return as many of the first inputs as the budget and `most` calls allow, and count their calls as spent."""
        limit = self.calls + min(self.left, most)
        for at, texts in enumerate(inputs):
            price = self.cost(texts) * repeats
            if self.calls + price > limit:
                return inputs[:at]
            self.calls += price
        return inputs
