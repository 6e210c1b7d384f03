"""Train and save TF-IDF classifiers made of stock scikit-learn parts."""

from pathlib import Path
from typing import Any

import joblib
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.pipeline import make_pipeline


def vectorizer(**changes: Any) -> Any:
    """Return the baselines' vectorizer, of words and pairs of words, with any settings changed."""
    return TfidfVectorizer(**{"ngram_range": (1, 2), "min_df": 2, "sublinear_tf": True} | changes)


def regression(inverse_penalty: float = 10) -> Any:
    """Return the baselines' deterministic trainer."""
    return LogisticRegression(C=inverse_penalty, max_iter=300)


def stochastic(seed: int) -> Any:
    """Return a trainer whose result depends on its seed."""
    return SGDClassifier(loss="log_loss", alpha=2e-5, max_iter=8, tol=None, random_state=seed)


def train(rows: pd.DataFrame, out: Path, features: Any = None, trainer: Any = None) -> None:
    """Fit a pipeline and save it. The parts that are not given are the baselines'."""
    steps = vectorizer() if features is None else features, regression() if trainer is None else trainer
    save(make_pipeline(*steps).fit(list(rows["text"]), list(rows["label"])), out)


def load(folder: Path) -> Any:
    """Read a saved pipeline."""
    return joblib.load(folder / "model.joblib")


def save(pipeline: Any, out: Path) -> None:
    """Write a pipeline into a folder."""
    joblib.dump(pipeline, out / "model.joblib")
