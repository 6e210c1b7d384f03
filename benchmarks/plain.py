"""What the speed benchmarks compare with, and what they share: plain transformers, and a corpus of public rows."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from tempfile import mkdtemp
from time import perf_counter
from typing import Any

import pandas as pd
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from alteron.config.params import CorpusParams
from alteron.corpus.store import Corpus
from alteron.run.corpus import CorpusMaker
from alteron.task.inputs import Texts
from alteron.task.tasks import TaskName

REPEATS = 3
_BATCH = 8


def seconds(job: Callable[[], object]) -> float:
    start = perf_counter()
    job()
    return perf_counter() - start


def empty_cache(work: Path) -> None:
    os.environ["ALTERON_CACHE_DIR"] = mkdtemp(prefix="cache-", dir=work)


def paper_corpus(file: Path, task: TaskName, rows: int | None, folder: Path) -> Corpus:
    frame = pd.read_csv(file, nrows=rows, dtype=str, keep_default_na=False)
    return CorpusMaker([frame], CorpusParams(task=task, mr_ids=("paper",)), (), folder).make()


class Baseline:
    """Plain transformers in batches of 8, in corpus order, each source once."""

    def __init__(self, location: str, corpus: Corpus) -> None:
        self.tokenizer: Any = AutoTokenizer.from_pretrained(location)
        self.model: Any = AutoModelForSequenceClassification.from_pretrained(location).eval()
        self.model.to(torch.accelerator.current_accelerator() if torch.accelerator.is_available() else "cpu")
        self.pairs = [pair for mr_id in corpus.manifest.relations for pair in corpus.pairs(mr_id)]
        inputs = [*(source.texts for source in corpus.sources), *(pair.followup for pair in self.pairs)]
        self._batches = [inputs[start : start + _BATCH] for start in range(0, len(inputs), _BATCH)]
        self.scores: dict[Texts, float] = {}
        self._times: list[float] = []

    def run_share(self, every: int) -> None:
        """Time another of `every` interleaved shares of the batches, so that the repeats see different ones."""
        share = self._batches[len(self._times) * (every // REPEATS) :: every]
        self._times.append(seconds(lambda: list(map(self._run, share))) * len(self._batches) / len(share))

    @property
    def seconds(self) -> float:
        """For the whole corpus."""
        return median(self._times)

    @torch.inference_mode()
    def _run(self, batch: Sequence[Texts]) -> None:
        columns = map(list, zip(*batch, strict=True))
        tensors = self.tokenizer(*columns, padding=True, truncation=True, return_tensors="pt").to(self.model.device)
        self.scores.update(zip(batch, self.model(**tensors).logits.softmax(-1).amax(-1).tolist(), strict=True))
