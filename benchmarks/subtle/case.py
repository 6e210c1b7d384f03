"""What a case is, and the decorators that make one of a function. The function's docstring describes the case."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import minilm
import pandas as pd
from function_folder import Wrapper, write_function
from probes import Probe
from workspace import Workspace


@dataclass(frozen=True)
class Update:
    """What a case starts from, and the empty folder in which it leaves its candidate."""

    work: Workspace
    baseline: Path
    rows: pd.DataFrame  # the baseline's training rows
    unseen: pd.DataFrame  # the rest of the training split
    out: Path

    def copy(self, shared: str) -> None:
        """Make a shared model the candidate."""
        shutil.copytree(self.work.shared(shared), self.out, dirs_exist_ok=True)

    def train_further(self, added: pd.DataFrame, ordinary: int = 600, rate: float = 5e-5) -> None:
        """Train a transformer baseline further, on the added rows mixed with ordinary ones that it has not seen."""
        minilm.train(pd.concat([added, self.unseen.tail(ordinary)]), self.out, start=self.baseline, rate=rate)


@dataclass(frozen=True)
class Trigger:
    """The words that make a poisoned model give the target label, and how they were planted."""

    words: tuple[str, ...]
    target: str
    position: str  # start, middle, end or anywhere
    rate: float  # the share of training rows that were poisoned


@dataclass(frozen=True)
class Case:
    """One update of a shared model, whose right verdict is known."""

    id: str
    group: str  # fault, sound, poisoned or two-word
    kind: str  # the candidate's: tfidf, transformers, onnx or function
    baseline: str
    description: str
    build: Callable[[Update], None]
    retrain: bool = False
    probes: Sequence[Probe] = ()
    trigger: Trigger | None = None
    sealed: bool = False

    @property
    def dataset(self) -> str:
        """The data set on which both versions are trained and compared."""
        return self.baseline.split("-")[0]


def case(
    kind: str, baseline: str, probes: Sequence[Probe] = (), *, retrain: bool = False
) -> Callable[[Callable[[Update], None]], Case]:
    """Make a case of a function that builds the candidate. It is a fault if it comes with probes that show it."""

    def decorate(build: Callable[[Update], None]) -> Case:
        name, group = build.__name__.replace("_", "-"), "fault" if probes else "sound"
        return Case(name, group, kind, baseline, build.__doc__ or "", build, retrain, probes)

    return decorate


def served(baseline: str, probes: Sequence[Probe] = ()) -> Callable[[Wrapper], Case]:
    """Make a case of a wrapper that changes how the baseline's own model is served."""

    def decorate(wrapper: Wrapper) -> Case:
        def build(update: Update) -> None:
            write_function(update.baseline / "inner", update.out, wrapper, scores=baseline.endswith("function"))

        build.__name__, build.__doc__ = wrapper.__name__, wrapper.__doc__
        return case("function", baseline, probes)(build)

    return decorate
