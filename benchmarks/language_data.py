"""Public sentiment data in German, Chinese and Arabic, for the benchmarks of other languages.

DATA holds files from three repositories on GitHub:

    sentiment/german/  tweets, from data/ in cardiffnlp/xlm-t
    waimai_10k.csv     reviews of takeaway food, from datasets/waimai_10k/ in SophonPlus/ChineseNlpCorpus
    PROD.csv           product reviews, from datasets/ in hadyelsahar/large-arabic-sentiment-analysis-resouces
"""

from pathlib import Path
from typing import Literal

import pandas as pd

LANGUAGES = ("de", "zh", "ar")

_TWEET_LABELS = ("negative", "neutral", "positive")
# Each one's file, its columns of texts and labels, and the labels' names.
_REVIEWS = {
    "zh": ("waimai_10k.csv", "review", "label", {0: "negative", 1: "positive"}),
    "ar": ("PROD.csv", "text", "polarity", {-1: "negative", 0: "neutral", 1: "positive"}),
}
_TEST_REVIEWS = 1000


def read_split(data: Path, language: str, split: Literal["train", "test"]) -> pd.DataFrame:
    """Return one split of a language's data, in the columns `text` and `label`."""
    if language == "de":
        parts = ("train", "val") if split == "train" else ("test",)
        return pd.concat([_read_tweets(data / "sentiment" / "german", part) for part in parts])
    file, text, label, names = _REVIEWS[language]
    reviews = pd.read_csv(data / file).dropna().drop_duplicates(text).sample(frac=1, random_state=0)
    frame = pd.DataFrame({"text": reviews[text], "label": reviews[label].map(names)})
    return frame[_TEST_REVIEWS:] if split == "train" else frame[:_TEST_REVIEWS]


def _read_tweets(folder: Path, part: str) -> pd.DataFrame:
    texts, labels = (
        (folder / f"{part}_{name}.txt").read_text("utf-8").rstrip("\n").split("\n") for name in ("text", "labels")
    )
    return pd.DataFrame({"text": texts, "label": [_TWEET_LABELS[int(label)] for label in labels]})
