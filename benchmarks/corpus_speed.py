"""How long the corpus of the `paper` relations takes to generate, beside one bare spaCy parse of the same rows.

    python benchmarks/corpus_speed.py DATA

DATA holds sst2/eval.csv. Both sides run in this one process, once start-up is over. Generation counts reading the
rows, parsing, the relations, and writing and verifying the corpus.
"""

import io
import os
import sys
from collections.abc import Callable
from contextlib import redirect_stderr
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import pandas as pd
import spacy

from alteron.config.params import CorpusParams
from alteron.corpus.parsing import PARSER
from alteron.run.corpus import make_corpus

ROWS = 1_000
REPEATS = 3


def seconds(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start


def main(data: Path) -> None:
    os.environ["LOKY_MAX_CPU_COUNT"] = "1"
    table = pd.read_csv(data / "sst2" / "eval.csv", dtype=str, keep_default_na=False)
    nlp = spacy.load(PARSER)

    def parse(rows: pd.DataFrame) -> None:
        list(nlp.pipe(rows["text"]))

    def generate(rows: pd.DataFrame) -> None:
        with TemporaryDirectory() as folder, redirect_stderr(io.StringIO()):
            make_corpus([rows], CorpusParams(task="sentiment", mr_ids=("paper",)), (), Path(folder))

    for work in parse, generate:  # loads the parser and the word lists, on other rows
        work(table[ROWS:].sample(100, random_state=0))
    # The first repeat is shown too, since it alone meets words that no cache has seen.
    times = [[seconds(partial(work, table[:ROWS])) for work in (parse, generate)] for _ in range(REPEATS)]
    ratios = [ours / bare for bare, ours in times]
    bare, ours = map(median, zip(*times, strict=True))
    print(f"{ROWS:,} sst2 rows, medians of {REPEATS}: bare parse {bare:.2f} s, corpus {ours:.2f} s")
    print(f"corpus / bare parse: {median(ratios):.2f} (first repeat {ratios[0]:.2f}; target under 2)")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
