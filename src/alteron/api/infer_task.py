"""Which task some data is for, where the user has not said."""

from collections.abc import Sequence
from importlib import import_module

from alteron.config.params import CorpusParams
from alteron.console import say
from alteron.errors import listing
from alteron.sources.columns import HYPOTHESIS, PREMISE, plain_name
from alteron.sources.examples import read_data
from alteron.sources.pool import Data, read_sources
from alteron.task.labels import is_neutral
from alteron.task.tasks import TaskName


def infer_task(data: Sequence[Data], params: CorpusParams) -> TaskName:
    """Say the choice aloud. `params` must be for single texts."""
    task, reason = _choose(data, params)
    say(f"Task: {task}, since {reason}. To choose another, pass `task`.")
    return task


def _choose(data: Sequence[Data], params: CorpusParams) -> tuple[TaskName, str]:
    columns = {plain_name(name) for name in params.text_columns or read_data(data[0], params).header}
    if not (columns.isdisjoint(PREMISE) or columns.isdisjoint(HYPOTHESIS)):
        return "nli", "the data has premise and hypothesis columns"
    labels = read_sources(data, params).labels
    if len(params.text_columns) == 2 and "entailment" in labels:  # two columns may also be a title and a body
        return "nli", "the data has two texts and the label entailment"
    if others := [label for label in labels if not _is_sentiment(label)]:
        return "topic", f"some labels name no polarity ({listing(others, most=3)})"
    return "sentiment", f"the labels are {listing(labels)}"


def _is_sentiment(label: str) -> bool:
    """As the sentiment relations read it. They import the library, so it reaches them by name only."""
    return is_neutral(label) or isinstance(import_module("alteron.mrs.sentiment.labels").side_of(label), int)
