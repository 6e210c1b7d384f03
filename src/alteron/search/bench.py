"""Asking both versions about new inputs, within a budget."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import inf

from alteron.models.model import Model
from alteron.search.trial import Answers, Trial
from alteron.task.inputs import Texts
from alteron.task.output import Output
from alteron.task.tasks import Task

UNSURE = Output("(unsure)", None)
"""From a random model whose repeats disagreed. Nothing is concluded from it."""

_REPEATS = 3


@dataclass
class QueriedModel:
    """One of the two models on a bench, with every answer that is known from it so far."""

    model: Model
    known: dict[Texts, Output] = field(default_factory=dict)

    @property
    def repeats(self) -> int:
        """How many calls each input takes: three for a model that answers at random, and otherwise one."""
        return _REPEATS if self.model.stability == "random" else 1

    def recall(self, inputs: Sequence[Texts]) -> Answers | None:
        """Return the known answers to these inputs, at no cost. None if any is unknown or UNSURE."""
        answers = tuple(self.known.get(texts, UNSURE) for texts in inputs)
        return None if UNSURE in answers else answers


@dataclass
class Bench:
    """The baseline and the candidate, loaded, with the budget of calls that they share.

    A call is one input given to one version. No input is asked twice, except of a random model.
    """

    old: QueriedModel
    new: QueriedModel
    budget: int
    task: Task
    calls: int = 0

    @property
    def left(self) -> int:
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
        affordable = missing[: max(0, int(min(self.left, most))) // version.repeats]
        if affordable:
            self.calls += len(affordable) * version.repeats
            runs = [version.model.predict(affordable) for _ in range(version.repeats)]
            for texts in affordable:
                first = runs[0][texts]
                sure = all(self.task.same_answer(run[texts], first) for run in runs)
                version.known[texts] = first if sure else UNSURE
        return len(affordable) == len(missing)
