"""From the options of `check` to a policy and a corpus's parameters, and to a task where the user names none."""

from collections.abc import Sequence
from contextlib import redirect_stderr
from importlib import import_module
from io import StringIO
from pathlib import Path

from alteron.config.params import CorpusParams, corpus_params
from alteron.config.policy import Policy
from alteron.console import say
from alteron.errors import AlteronError, listing
from alteron.run.policy import load_policy
from alteron.sources.columns import pair_names
from alteron.sources.examples import read_data
from alteron.sources.labels.column import OtherTaskError
from alteron.sources.names import HYPOTHESIS, PREMISE, plain_name
from alteron.sources.pool import Data, read_sources
from alteron.task.labels import NLI_LABELS, is_neutral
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


def with_inferred_task(data: Sequence[Data], params: CorpusParams, option: str = "--task") -> CorpusParams:
    """Return `params` with the task that the data's columns and labels show, and print why.

    Fail where the data suits several tasks alike. `option` is how the user would name one.
    """
    with redirect_stderr(StringIO()):  # the data is read again for the corpus, and remarked on then
        task, reason = _choose_task(data, params)
    say(f"Task: {task}, since {reason}. To choose another, pass {option}.")
    return params.model_copy(update={"task": task})


def _choose_task(data: Sequence[Data], params: CorpusParams) -> tuple[TaskName, str]:
    """Return the task, and the reason for it."""
    header = params.text_columns or read_data(data[0], params).header
    if {"premise", "hypothesis"} <= set(map(plain_name, header)):
        return "nli", "the data has premise and hypothesis columns"
    pair = pair_names(header) if len(params.text_columns) in (0, 2) else None
    labels: Sequence[str] = ()
    try:
        if not params.no_labels:
            labels = read_sources(data, params.model_copy(update={"task": "pair" if pair else "topic"})).labels
    except OtherTaskError as error:
        if pair:
            raise
        if error.shape == "spans":
            return "entities", "the labels mark parts of the texts"
        return "multilabel", "some texts have a list of several labels"
    if pair == (PREMISE, HYPOTHESIS):
        if len(labels) in (0, len(NLI_LABELS)) or not set(labels).isdisjoint(NLI_LABELS):
            return "nli", "the data has premise and hypothesis columns"
        raise AlteronError(
            f"The data has two texts and the labels {listing(labels)}, which do not show its task. Pass --task nli if "
            "they say whether the first text entails the second, --task score if they are amounts, or else --task pair."
        )
    if len(params.text_columns) == 2 and "entailment" in labels:  # two columns may also be a title and a body
        return "nli", "the data has two texts and the label entailment"
    if pair:
        return "pair", "the data has columns for two texts"
    if params.no_labels:
        return "topic", "the data has no labels"
    if others := [label for label in labels if not _is_sentiment(label)]:
        return "topic", f"some labels name no polarity ({listing(others, most=3)})"
    return "sentiment", f"the labels are {listing(labels)}"


def _is_sentiment(label: str) -> bool:
    """Tell whether a label is neutral or names a polarity, as the sentiment relations read it.

    They import the library, so it reaches them by name only.
    """
    return is_neutral(label) or isinstance(import_module("alteron.mrs.sentiment.labels").side_of(label), int)
