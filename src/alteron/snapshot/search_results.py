"""What the search asked and was answered. `compare` judges it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from alteron.relations.probe_edit import ProbeEdit
from alteron.task.output import Output
from alteron.task.task import Task


class ProbeAnswer(NamedTuple):
    """Both versions' answers to one probe's follow-up of one source."""

    input_id: str
    label_old: str
    score_old: float | None
    label_new: str
    score_new: float | None
    source_score_old: float | None
    """The baseline's confidence on the source itself."""
    source_label_old: str
    source_label_new: str

    def kept(self, task: Task, label: str | None) -> tuple[bool, bool]:
        """Tell whether the baseline keeps its answer to a source with this label, and whether the candidate does."""
        old, new = Output(self.source_label_old, None), Output(self.source_label_new, None)
        return task.keeps(old, self.old, new, label), task.keeps(new, self.new, old, label)

    @property
    def old(self) -> Output:
        """The baseline's answer."""
        return Output(self.label_old, self.score_old)

    @property
    def new(self) -> Output:
        """The candidate's answer."""
        return Output(self.label_new, self.score_new)


@dataclass(frozen=True, kw_only=True)
class ProbeResult:
    """One probe that was put to the test, with the answers on held-out sources that both versions get right."""

    name: str
    action: str
    """What it does, as the start of a sentence."""
    edit: ProbeEdit | None
    """None where the sources were only asked again."""
    answers: Sequence[ProbeAnswer]


@dataclass(frozen=True, kw_only=True)
class SearchResults:
    """The outcome of one search: the probes that were tested, how much was tried, and what could not be."""

    probes: Sequence[ProbeResult] = ()
    n_probes: int = 0
    """How many of the bank's were tried."""
    n_left_out: int = 0
    """And how many the budget did not reach."""
    n_words: int = 0
    n_held_out: int = 0
    calls: int = 0
    budget: int = 0
    limit: str = ""
    """Why the search could not do all that it does, if it could not."""
    siblings: Sequence[str] = ()
    spreads: Mapping[str, float] = field(default_factory=dict)
    """For each finding that fell, by its name, how far apart the baseline and its siblings lie."""
