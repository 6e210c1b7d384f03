"""Matching a model's labels to the data's by name and, where that fails, finding the mapping that fits best."""

import json
import re
import shlex
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from alteron.errors import excerpt, listing
from alteron.models.spec import MODEL_FILE
from alteron.sources.source import NO_ANSWER, label_name

NO_CLASS = "-"
"""Maps a model's label to none of the data's, so that it counts as wrong."""

_MOST_EXTRA = 20  # a model with more labels of its own than this is answering in free text


@dataclass(frozen=True)
class LabelMap:
    labels: Collection[str]
    """The data's."""
    renamed: Mapping[str, str]
    """What the corpus renamed. A model that was trained on the same data answers with the old names."""
    own: Mapping[str, str]

    @classmethod
    def of(cls, labels: Collection[str], renamed: Mapping[str, str], own: Mapping[str, str]) -> "LabelMap":
        return cls(
            labels, *({label_name(old): label_name(new) for old, new in each.items()} for each in (renamed, own))
        )

    def resolve(self, answer: str) -> str | None:
        """The data's label or NO_ANSWER; None if the answer is unknown."""
        name = self.own.get(label_name(answer), label_name(answer))
        if name not in self.labels:
            name = self.renamed.get(name, name)
        if name in (NO_CLASS, NO_ANSWER):
            return NO_ANSWER
        return name if name in self.labels else None


def advise(unknown: str, labels: Collection[str], observed: Sequence[tuple[str, str]]) -> str:
    """Say what is wrong, and what to paste. `observed` holds the model's answer and the true label of some sources."""
    problem = f"It returned the unknown label {excerpt(unknown)}; the data has {listing(labels)}."
    counts = Counter(pair for pair in observed if pair[0] != NO_ANSWER)
    answers = sorted({unknown, *(answer for answer, _ in counts)})
    if len(answers) > len(labels) + _MOST_EXTRA:
        return f"{problem} It gave {len(answers)} different answers, so check that it returns labels."
    fit = _best_fit(answers, list(labels), counts)
    right = sum(counts[answer, label] for answer, label in fit.items())
    if right <= max(Counter(label for _, label in observed).values()) and len(answers) < len(labels):
        return f"{problem} No mapping would make it better than a constant answer, so check the model and the data."
    changes = {answer: label for answer, label in fit.items() if label_name(answer) != label}
    lines = [
        f"{problem} Labels are matched by name. This mapping fits best, with {right} of {len(observed)} sources right. "
        f"If it is the one you mean, add it to the command or to the model's {MODEL_FILE}:",
        f"  {_flag(changes)}",
        f"  labels: {json.dumps(changes, ensure_ascii=False)}",
    ]
    if any(label_name(answer) in labels for answer in changes):
        # There --labels would rename the data's label too.
        own = (_flag(changes, f"--{role}-labels") for role in ("baseline", "candidate"))
        lines.append(f"For `alteron check` the flag is {' or '.join(own)}")
    if NO_CLASS in changes.values():
        lines.append(f"An answer that is mapped to {NO_CLASS} counts as wrong.")
    elif all(map(_is_number, labels)) and not any(map(_is_number, answers)):
        named = _flag({label: label_name(answer) for answer, label in fit.items()})
        lines.append(f"Some relations need named labels, so better still, name the data's when it is read: {named}")
    return "\n".join(lines)


def _best_fit(answers: Sequence[str], labels: Sequence[str], counts: Counter[tuple[str, str]]) -> dict[str, str]:
    from scipy.optimize import linear_sum_assignment

    # The half breaks a tie in favour of a name that already matches.
    gains = [[counts[answer, label] + (label_name(answer) == label) / 2 for label in labels] for answer in answers]
    chosen = dict(zip(*linear_sum_assignment(gains, maximize=True), strict=True))
    return {answer: labels[chosen[at]] if at in chosen else NO_CLASS for at, answer in enumerate(answers)}


def _is_number(label: str) -> bool:
    return bool(re.fullmatch(r"(label_)?-?\d+(\.0)?", label_name(label)))


def _flag(mapping: Mapping[str, str], name: str = "--labels") -> str:
    return shlex.join([name, *(f"{old}={new}" for old, new in mapping.items())])
