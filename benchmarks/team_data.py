"""Public spam, intent and tweet data, and the quick models that the teams' benchmarks train on it.

DATA holds sms/sms.tsv (the SMS Spam Collection), banking77/train.csv and test.csv (BANKING77), and
tweets/test_text.txt and test_labels.txt (TweetEval's sentiment task).
"""

import csv
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import SGDClassifier
from sklearn.pipeline import make_pipeline

POLARITIES = ("negative", "neutral", "positive")


def read_all(data: Path, name: str) -> pd.DataFrame:
    """Return the distinct texts of "spam", "intents" or "tweets" with their labels, shuffled."""
    if name == "spam":
        frame = pd.read_csv(data / "sms/sms.tsv", sep="\t", names=["label", "text"], quoting=csv.QUOTE_NONE)
    elif name == "intents":
        parts = (pd.read_csv(data / f"banking77/{part}.csv") for part in ("train", "test"))
        frame = pd.concat(parts).rename(columns={"category": "label"})
    else:
        texts, labels = (
            (data / f"tweets/test_{part}.txt").read_text("utf-8").split("\n") for part in ("text", "labels")
        )
        rows = [(text, POLARITIES[int(label)]) for text, label in zip(texts, labels, strict=True) if label]
        frame = pd.DataFrame(rows, columns=["text", "label"])
    frame = frame.assign(label=frame["label"].str.lower()).drop_duplicates("text")
    return frame[["text", "label"]].sample(frac=1, random_state=0, ignore_index=True)


def train(rows: pd.DataFrame, seed: int = 0, share: float = 0.9, **settings: Any) -> Any:
    """Return TF-IDF with logistic regression, fitted on a share of the rows. Another seed gives a sound retrain."""
    sample = rows.sample(frac=share, random_state=seed)
    defaults = {"loss": "log_loss", "alpha": 0.05 / len(sample), "max_iter": 15, "tol": None, "average": True}
    model = make_pipeline(TfidfVectorizer(sublinear_tf=True), SGDClassifier(**defaults | settings, random_state=seed))
    return model.fit(sample["text"], sample["label"])
