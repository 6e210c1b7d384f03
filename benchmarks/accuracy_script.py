"""The script that a team would run without Alteron: each model's accuracy on a CSV file of texts and labels.

    python benchmarks/accuracy_script.py FILE MODEL...

A model is a Hugging Face folder, which runs in batches of 8, or a scikit-learn .joblib file.
"""

import csv
import sys
from pathlib import Path


def predict(model: str, texts: list[str]) -> list[str]:
    """Return a model's label for each text. Only the library that it needs is imported."""
    if model.endswith(".joblib"):
        import joblib

        return list(joblib.load(model).predict(texts))
    from transformers import pipeline

    return [answer["label"] for answer in pipeline("text-classification", model)(texts, batch_size=8, truncation=True)]


if __name__ == "__main__":
    with Path(sys.argv[1]).open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    for name in sys.argv[2:]:
        answers = predict(name, [row["text"] for row in rows])
        right = sum(answer.lower() == row["label"] for answer, row in zip(answers, rows, strict=True))
        print(f"{name}: {right / len(rows):.3f}")
