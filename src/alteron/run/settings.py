"""From the options of `check` to a policy and a corpus's parameters, and to a task where the user names none."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from alteron.config.params import CorpusParams, corpus_params
from alteron.config.policy import Policy
from alteron.console import say
from alteron.errors import listing
from alteron.run.policy import load_policy
from alteron.sources.columns import HYPOTHESIS, PREMISE, plain_name
from alteron.sources.examples import read_data
from alteron.sources.pool import Data, read_sources
from alteron.task.labels import is_neutral
from alteron.task.tasks import TaskName


def resolve_settings(
    origin: str,
    *,
    profile: str,
    config: Path | None,
    regression_threshold: float | None,
    mr_ids: Sequence[str] | None,
    search: bool = True,
    **corpus: object,
) -> tuple[Policy, CorpusParams]:
    """Return the profile's policy and the corpus's parameters. `mr_ids`, if given, overrides the profile's relations.

    `corpus` holds the other fields of CorpusParams. None stands for an option that was not given. `origin` says in an
    error where the options came from.
    """
    policy = load_policy(profile, config, regression_threshold, search=search)
    if mr_ids is not None:  # the option beats the profile
        policy = policy.model_copy(update={"mr_ids": None})
    return policy, corpus_params(origin, mr_ids=policy.mr_ids if mr_ids is None else mr_ids, **corpus)


def infer_task(data: Sequence[Data], params: CorpusParams) -> TaskName:
    """Return the task that the data's columns and labels suggest, and print why. `params` must be for single texts.

    Premise and hypothesis columns, or two texts and the label entailment, mean nli. Labels that all name a polarity or
    are neutral mean sentiment. Anything else is topic.
    """
    task, reason = _choose_task(data, params)
    say(f"Task: {task}, since {reason}. To choose another, pass `task`.")
    return task


def _choose_task(data: Sequence[Data], params: CorpusParams) -> tuple[TaskName, str]:
    """Return the task, and the reason for it."""
    columns = {plain_name(name) for name in params.text_columns or read_data(data[0], params).header}
    if columns.intersection(PREMISE) and columns.intersection(HYPOTHESIS):
        return "nli", "the data has premise and hypothesis columns"
    if params.no_labels:
        return "topic", "the data has no labels"
    labels = read_sources(data, params).labels
    if len(params.text_columns) == 2 and "entailment" in labels:  # two columns may also be a title and a body
        return "nli", "the data has two texts and the label entailment"
    if others := [label for label in labels if not _is_sentiment(label)]:
        return "topic", f"some labels name no polarity ({listing(others, most=3)})"
    return "sentiment", f"the labels are {listing(labels)}"


def _is_sentiment(label: str) -> bool:
    """Tell whether a label is neutral or names a polarity, as the sentiment relations read it.

    They import the library, so it reaches them by name only.
    """
    return is_neutral(label) or isinstance(import_module("alteron.mrs.sentiment.labels").side_of(label), int)
