"""How long the corpus of the `paper` relations takes to generate, beside one bare spaCy parse of the same rows.

    python benchmarks/corpus_speed.py DATA

DATA holds sst2/train.csv. Both sides run in this one process, once start-up is over. Generation counts reading the
rows, parsing, the relations, and writing and verifying the corpus.
"""

import io
import os
import sys
from contextlib import redirect_stderr
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import pandas as pd
import spacy

from alteron.config.params import CorpusParams
from alteron.relations.parsing import PARSER
from alteron.run.corpus import CorpusMaker
from plain import REPEATS, seconds

ROWS = 1_000


def main(data: Path) -> None:
    os.environ["LOKY_MAX_CPU_COUNT"] = "1"
    table = pd.read_csv(data / "sst2" / "train.csv", dtype=str, keep_default_na=False)
    nlp = spacy.load(PARSER)

    def parse(rows: pd.DataFrame) -> None:
        list(nlp.pipe(rows["text"]))

    def generate(rows: pd.DataFrame) -> None:
        with TemporaryDirectory() as folder, redirect_stderr(io.StringIO()):
            CorpusMaker([rows], CorpusParams(task="sentiment", mr_ids=("paper",)), (), Path(folder)).make()

    for work in parse, generate:  # loads the parser and the word lists, on other rows
        work(table[REPEATS * ROWS :].sample(100, random_state=0))
    # Each repeat has rows of its own, or it would meet only words that the relations have looked up already.
    parts = (table[at * ROWS : (at + 1) * ROWS] for at in range(REPEATS))
    times = [[seconds(partial(work, rows)) for work in (parse, generate)] for rows in parts]
    ratios = [ours / bare for bare, ours in times]
    bare, ours = map(median, zip(*times, strict=True))
    print(f"{ROWS:,} sst2 rows, medians of {REPEATS}: bare parse {bare:.2f} s, corpus {ours:.2f} s")
    print(f"corpus / bare parse: {median(ratios):.2f} (first repeat {ratios[0]:.2f}; target under 2)")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
