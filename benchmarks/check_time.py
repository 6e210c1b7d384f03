"""A cold default `alteron check` on SST-2 beside an accuracy script, each timed as a whole process.

    python benchmarks/check_time.py DATA WORK [--cases CASE...] [--repeats N]

The models are made on the first run, and kept in WORK.
"""

import argparse
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import median
from time import perf_counter

import joblib
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from inference import UNCASED
from plain import REPEATS, empty_cache

sys.path.append(str(Path(__file__).with_name("pilot")))
from classifier import Classifier
from surgery import GENTLE_RATE, round_weights

_TRAINED_ON = 1000  # rows


def distilbert(folder: Path, change: Callable[[Classifier], None] = lambda _: None) -> Path:
    """Save the public DistilBERT after a change, unless the folder has it already."""
    if not (folder / "tokenizer.json").exists():
        made = Classifier.load(UNCASED)
        change(made)
        made.save(folder)
    return folder


def tfidf(file: Path, rows: pd.DataFrame) -> Path:
    """Save a logistic regression on TF-IDF, trained on these rows."""
    joblib.dump(make_pipeline(TfidfVectorizer(), LogisticRegression(C=3)).fit(rows.text, rows.label), file)
    return file


def models(case: str, train: pd.DataFrame, work: Path) -> tuple[Path, Path]:
    """Return a case's baseline and candidate."""
    if case == "scikit-learn":
        return tfidf(work / "old.joblib", train.sample(frac=0.9, random_state=0)), tfidf(work / "new.joblib", train)
    changes: dict[str, Callable[[Classifier], None]] = {
        "8-bit": lambda made: round_weights(made, 8),
        "retrain": lambda made: made.train(train[:_TRAINED_ON], GENTLE_RATE),
    }
    return distilbert(work / "base"), distilbert(work / case, changes[case])


def timed(*command: object) -> tuple[float, str]:
    """Run a command, and return its seconds and its first line. It may exit 1, which is a verdict."""
    started = perf_counter()
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if done.returncode > 1 or not done.stdout:
        sys.exit(done.stdout + done.stderr)
    return perf_counter() - started, done.stdout.splitlines()[0]


def measure(case: str, data: Path, work: Path, repeats: int) -> None:
    """Run the two commands in turn, and print their median times."""
    old, new = models(case, pd.read_csv(data / "sst2/train.csv"), work)
    rows, script = data / "sst2/eval.csv", Path(__file__).with_name("accuracy_script.py")
    check = [Path(sys.executable).with_name("alteron"), "check", rows, "--task", "sentiment"]
    ours, theirs = [], []
    for _ in range(repeats):
        empty_cache(work)
        seconds, verdict = timed(*check, "--baseline", old, "--candidate", new, "--output-dir", work / f"{case}-out")
        ours.append(seconds)
        theirs.append(timed(sys.executable, script, rows, old, new)[0])
    ratio = median(ours) / median(theirs)
    print(
        f"{case}: check {median(ours):.1f} s, the script {median(theirs):.1f} s, ratio {ratio:.2f}. {verdict}",
        flush=True,
    )


def main() -> None:
    """Measure each case."""
    cases = ["8-bit", "retrain", "scikit-learn"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="holds sst2/train.csv and sst2/eval.csv")
    parser.add_argument("work", type=Path)
    parser.add_argument("--cases", nargs="+", choices=cases, default=cases)
    parser.add_argument("--repeats", type=int, default=REPEATS)
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    for case in args.cases:
        measure(case, args.data, args.work, args.repeats)


if __name__ == "__main__":
    main()
