"""`alteron.check` on numbered texts, with live models whose answer to each a test chooses."""

from pathlib import Path

import pandas as pd

import alteron


def texts(count, first=0):
    return [f"{number} example" for number in range(first, first + count)]


def data(labels):
    return pd.DataFrame({"text": texts(len(labels)), "label": labels})


def changed(answers, **where):
    """The answers, with each keyword's label at the positions that it gives."""
    result = list(answers)
    for label, positions in where.items():
        for at in positions:
            result[at] = label
    return result


def model(answers, listing=None, score=0.95, breaks=()):
    """It shows its labels if given a `listing`. `score` may be a function of the text's number."""

    def answer(text):
        number = int(text.split()[0])
        label, sure = answers[number], score(number) if callable(score) else score
        if number in breaks and "example" not in text:
            label = next(other for other in answers if other != label)
        if listing:
            return {each: sure if each == label else (1 - sure) / (len(listing) - 1) for each in listing}
        return {"label": label, "score": sure}

    return lambda inputs: list(map(answer, inputs))


def gate(rows, old, new, config="", **keywords):
    Path("alteron.yaml").write_text(config)
    rows = data(rows) if isinstance(rows, list) and isinstance(rows[0], str) else rows
    old, new = (each if callable(each) else model(each) for each in (old, new))
    keywords = {"task": "topic", "mr_ids": "space-injection", "search": False} | keywords
    return alteron.check(rows, old, new, **keywords)


def statuses(result, measure):
    rows = result.guards[result.guards["measure"] == measure]
    return dict(zip(rows["subset"], rows["status"], strict=True))
