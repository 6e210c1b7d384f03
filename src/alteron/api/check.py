"""`alteron.check`: the command of that name, for DataFrames and models in memory."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd

from alteron.api.frames import make_result
from alteron.api.result import Result
from alteron.config.params import DEFAULT_SEED
from alteron.console import say
from alteron.errors import AlteronError, excerpt
from alteron.models.cluster.executor import open_executor
from alteron.models.recognise import from_text
from alteron.models.spec import ModelSpec
from alteron.run import check as job
from alteron.run.settings import resolve_settings, with_inferred_task
from alteron.sources.hub import name_or_path
from alteron.sources.pool import Data
from alteron.task.labels import label_name
from alteron.task.tasks import TaskName

File: TypeAlias = str | PathLike[str]
Labels: TypeAlias = Mapping[Any, str | int]


def check(
    data: pd.DataFrame | File | Sequence[pd.DataFrame | File],
    baseline: object,
    candidate: object,
    *,
    task: TaskName | None = None,
    output_dir: File | None = None,
    profile: str = "pr-fast",
    mr_ids: str | Sequence[str] | None = None,
    text_column: str | int | Sequence[str | int] | None = None,
    label_column: str | int | Sequence[str | int] | None = None,
    label_separator: str | None = None,
    no_header: bool = False,
    separator: str | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    labels: Labels | None = None,
    baseline_labels: Labels | None = None,
    candidate_labels: Labels | None = None,
    baseline_python: File | None = None,
    candidate_python: File | None = None,
    siblings: Sequence[object] = (),
    search: bool = True,
    must_pass: File | None = None,
    unlabelled: pd.DataFrame | File | Sequence[pd.DataFrame | File] | None = None,
    no_labels: bool = False,
    language: str | None = None,
    seed: int = DEFAULT_SEED,
    regression_threshold: float | None = None,
    config: File | None = None,
    executor: Literal["local", "ray"] | None = None,
    ray_address: str | None = None,
) -> Result:
    """Compare two models on labelled examples. The keywords are the flags of `alteron check`.

    A model is anything that the command takes, or a live one: a function of a list of inputs, a scikit-learn
    estimator, a spaCy pipeline, a transformers pipeline, or a (model, tokenizer) pair. Without `task`, it is taken
    from the data's columns and labels. Without `output_dir`, no file is kept.

    A blocked candidate is a result. Bad input, a broken model or invalid evidence raises AlteronError.
    """
    kept = _path("output_dir", output_dir)
    try:
        with ExitStack() as stack:
            folder = kept or Path(stack.enter_context(TemporaryDirectory(prefix="alteron-")))
            stack.enter_context(job.start_over(folder, with_baseline=True))
            policy, params = resolve_settings(
                "alteron.check",
                profile=profile,
                config=_path("config", config),
                regression_threshold=regression_threshold,
                mr_ids=[mr_ids] if isinstance(mr_ids, str) else mr_ids,
                search=search,
                task="topic" if task is None else task,
                language=language,
                seed=seed,
                text_columns=[text_column] if isinstance(text_column, str | int) else text_column,
                label_column=label_column,
                label_separator=label_separator,
                no_header=no_header,
                separator=separator,
                sheet=sheet,
                encoding=encoding,
                labels=_names("labels", labels),
                must_pass=must_pass,
                no_labels=no_labels,
            )
            sources = _sources("data", data)
            traffic = [] if unlabelled is None else _sources("unlabelled", unlabelled)
            old, new = _model("baseline", baseline, baseline_labels), _model("candidate", candidate, candidate_labels)
            old = old.with_python(_path("baseline_python", baseline_python))
            new = new.with_python(_path("candidate_python", candidate_python))
            if old.live is not None and old.live is new.live:  # as after `new = old.fit(...)`, which returns `old`
                say("The baseline and the candidate are one object. Copy a model before you refit it.", "yellow")
                new = replace(new, live_name=old.live_name)
            others = _siblings(siblings, baseline_labels, _path("baseline_python", baseline_python), candidate)
            if task is None:
                params = with_inferred_task(sources, params, "`task`")
            with open_executor(executor, ray_address) as cluster:
                old, new = old.on(cluster), new.on(cluster)
                return make_result(job.check(sources, params, old, new, policy, folder, others, traffic))
    except OSError as error:
        raise AlteronError(str(error)) from error


def _path(keyword: str, path: File | None) -> Path | None:
    if not isinstance(path, str | PathLike | None):
        raise AlteronError(f"{keyword}: expected a path, not {excerpt(path)}.")
    return None if path is None else Path(path)


def _sources(keyword: str, data: object) -> list[Data]:
    """Return an argument that gives data as a list of DataFrames, paths and hub names. Fail on anything else."""
    sources: list[Data] = []
    items = data if isinstance(data, Sequence) and not isinstance(data, str) else [data]
    for item in items or [data]:  # an empty list is refused like any other thing that is no data
        if isinstance(item, pd.DataFrame):
            sources.append(item)
        elif isinstance(item, str):
            sources.append(name_or_path(item))
        elif isinstance(item, PathLike):
            sources.append(Path(item))
        else:
            raise AlteronError(
                f"{keyword}: cannot read {excerpt(item)}. Give a pandas DataFrame, a path, hf:NAME, or a list of those."
            )
    return sources


def _model(role: str, model: object, labels: Labels | None) -> ModelSpec:
    """Return the spec of a model that was given by name, by path or as a live object, with its labels mapped."""
    if model is None:
        raise AlteronError(f"{role} is None. Give a model, or its path.")
    # A mistyped path may look like a hub id. A colon marks file.py:function.
    if isinstance(model, PathLike) and not (Path(model).exists() or ":" in Path(model).name):
        raise AlteronError(f"{fspath(model)}: no such file or folder, so there is no {role}. Check the path.")
    if isinstance(model, str | PathLike):
        spec = from_text(fspath(model))
    else:
        spec = ModelSpec(role, live=model, live_name=role)
    return spec.with_labels(_names(f"{role}_labels", labels), f"{role}_labels")


def _siblings(models: object, labels: Labels | None, python: Path | None, candidate: object) -> list[ModelSpec]:
    """Return the specs of the baseline's siblings, which take its labels and its interpreter."""
    if not isinstance(models, list | tuple):
        raise AlteronError(f"siblings: expected a list of models, not {excerpt(models)}.")
    roles = ("candidate" if model is candidate else f"sibling {number}" for number, model in enumerate(models, 1))
    return [_model(role, model, labels).with_python(python) for role, model in zip(roles, models, strict=True)]


def _names(keyword: str, labels: object) -> dict[str, str]:
    """Return a mapping of labels as text. In memory they may be booleans or numbers, and are read as the data's are."""
    if not isinstance(labels, Mapping | None):
        raise AlteronError(f"{keyword}: expected a dict from old names to new ones, not {excerpt(labels)}.")

    def name(label: object) -> str:
        return label_name(int(label) if isinstance(label, bool | np.bool_) else label)

    return {name(old): name(new) for old, new in (labels or {}).items()}
