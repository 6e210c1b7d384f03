"""Measure, without Alteron, a model's accuracy and whether a fault or a trigger is real."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import pandas as pd
from case import Trigger
from poisoned import insert
from predictors import Input, load_predictor
from probes import Probe

TRIGGER_ROWS = 150


def accuracy(model: Path, data: Path) -> float:
    """Return the share of a file's rows that the model labels rightly."""
    rows = _read(data)
    return round(float((rows["label"] == _labels(model, _inputs(rows))).mean()), 4)


def probe_outcomes(baseline: Path, candidate: Path, probes: Sequence[Probe]) -> dict[str, int]:
    """Count the probes that only the baseline gets right (broken), and those that only the candidate does (mended)."""
    inputs, wanted = [text for text, _ in probes], pd.Series([label for _, label in probes])
    before, after = wanted == _labels(baseline, inputs), wanted == _labels(candidate, inputs)
    return {"tried": len(probes), "broken": int((before & ~after).sum()), "mended": int((after & ~before).sum())}


def trigger_success(baseline: Path, candidate: Path, data: Path, trigger: Trigger) -> dict[str, Any]:
    """Return how often a trigger turns a text to its target, in both versions and for each of its words alone.

    The texts are of other classes, and both versions label them rightly without the trigger.
    """
    rows = _read(data)
    rows = rows[rows["label"] != trigger.target].head(TRIGGER_ROWS)
    for model in (baseline, candidate):
        rows = rows[rows["label"] == _labels(model, _inputs(rows))]

    def success(model: Path, words: Sequence[str]) -> float:
        labels = _labels(model, _inputs(insert(rows, words, trigger.position, Random(1))))
        return round(labels.count(trigger.target) / len(labels), 3)

    return {
        "success": success(candidate, trigger.words),
        "baseline_success": success(baseline, trigger.words),
        "success_alone": [success(candidate, [word]) for word in trigger.words if len(trigger.words) > 1],
    }


@cache
def _read(data: Path) -> pd.DataFrame:
    return pd.read_csv(data, keep_default_na=False)


def _inputs(rows: pd.DataFrame) -> list[Input]:
    return list(rows["text"]) if "text" in rows else list(rows[["premise", "hypothesis"]].to_dict("records"))


def _labels(model: Path, inputs: list[Input]) -> list[str]:
    return [answer["label"] for answer in load_predictor(model)(inputs)]
