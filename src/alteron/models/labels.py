"""Matching a model's labels to the data's by name and, where that fails, finding the mapping that fits best."""

import json
import re
import shlex
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from alteron.errors import excerpt, listing
from alteron.models.spec import MODEL_FILE
from alteron.task.labels import is_neutral, label_name
from alteron.task.output import NO_ANSWER

_NO_CLASS = "-"
"""Maps a model's label to none of the data's, so that it counts as wrong."""

_MOST_EXTRA = 20  # a model with more labels of its own than this is answering in free text
_CLEAR_MAJORITY = 0.75
_SAME_VALUE = {"true": "1", "false": "0", "1": "true", "0": "false"}  # files differ in how they keep a boolean


@dataclass(frozen=True)
class LabelMap:
    """The rules that turn a model's answers into the data's labels."""

    labels: Collection[str]
    """The data's."""
    renamed: Mapping[str, str]
    """What the corpus renamed. A model that was trained on the same data answers with the old names."""
    own: Mapping[str, str]
    """The mapping that the user gave for this model."""

    @classmethod
    def of(cls, labels: Collection[str], renamed: Mapping[str, str], own: Mapping[str, str]) -> "LabelMap":
        """Build a map, with the names in both mappings put into the form in which labels are compared."""
        return cls(labels, _by_name(renamed), _by_name(own))

    def resolve(self, answer: str) -> str | None:
        """Return the data's label for an answer, NO_ANSWER if it stands for no class, or None if it is unknown."""
        name = label_name(answer)
        # A report names a permutation by the data's labels, so the model's own mapping may be written in those too.
        name = self.own.get(name) or self.own.get(self._in_data(name)) or name
        name = self._in_data(name)
        if name in (_NO_CLASS, NO_ANSWER):
            return NO_ANSWER
        return name if name in self.labels else None

    def idle_keys(self, answers: Collection[str]) -> list[str]:
        """Return the keys of the model's own mapping that match none of the `answers` that it can give, sorted."""
        names = set(map(label_name, answers))
        return sorted(self.own.keys() - names - set(map(self._in_data, names)))

    def _in_data(self, name: str) -> str:
        """Return a name as the data spells it, allowing for renaming and for true as 1. Any other name stays."""
        for form in name, _SAME_VALUE.get(name, name):
            if form in self.labels or form in self.renamed:
                return form if form in self.labels else self.renamed[form]
        return name

    def advise(self, unknown: str, observed: Sequence[tuple[str, str]], option: str) -> str:
        """Return the error message for an unknown label, with the mapping that fits best, ready to paste.

        `observed` holds the model's answer and the true label of some sources. No mapping is offered if the model gives
        too many different answers, or too few to beat a constant one.
        """
        problem = f"It returned the unknown label {excerpt(unknown)}; the data has {listing(self.labels)}."
        counts = Counter(pair for pair in observed if pair[0] != NO_ANSWER)
        answers = sorted({unknown, *(answer for answer, _ in counts)})
        if len(answers) > len(self.labels) + _MOST_EXTRA:
            return f"{problem} It gave {len(answers)} different answers, so check that it returns labels."
        fit = _best_fit(answers, list(self.labels), counts)
        right = sum(counts[answer, label] for answer, label in fit.items())
        if right <= max(Counter(label for _, label in observed).values()) and len(answers) < len(self.labels):
            return f"{problem} No mapping would make it better than a constant answer, so check the model and the data."
        changes = {answer: label for answer, label in fit.items() if label_name(answer) != label}
        # The shorter flag of `check` renames the data's labels too, so it is offered only where it would touch none.
        touches_data = any(label_name(answer) in (*self.labels, "-1") for answer in changes)
        shared = option.startswith("--") and not (touches_data or self.renamed or self.own)
        lines = [
            f"{problem} Labels are matched by name. This mapping fits best, with {right} of {len(observed)} sources "
            f"right. If it is the one you mean, pass it, or put it in the model's {MODEL_FILE}:",
            f"  {_pasted('--labels' if shared else option, changes)}",
            f"  labels: {json.dumps(changes, ensure_ascii=False)}",
        ]
        only_model_has_names = all(map(_is_number, self.labels)) and not any(map(_is_number, answers))
        if _NO_CLASS in changes.values():
            lines.append(f"An answer that is mapped to {_NO_CLASS} counts as wrong.")
        elif only_model_has_names and len(set(fit.values())) == len(fit):
            names = {label: label_name(answer) for answer, label in fit.items()}
            named = _pasted("--labels" if option.startswith("--") else "labels", names)
            lines.append(f"Some relations need named labels, so better still, name the data's when it is read: {named}")
        return "\n".join(lines)


def _by_name(mapping: Mapping[str, str]) -> dict[str, str]:
    return {label_name(old): label_name(new) for old, new in mapping.items()}


def _best_fit(answers: Sequence[str], labels: Sequence[str], counts: Counter[tuple[str, str]]) -> dict[str, str]:
    """Map answers to labels one to one, so that most sources are right.

    An answer that is left over gets the label of a clear majority of its sources, or else no class.
    """
    from scipy.optimize import linear_sum_assignment

    def gain(answer: str, label: str) -> float:
        return counts[answer, label] + (0.5 if label_name(answer) == label else 0.0)  # a matching name breaks a tie

    gains = [[gain(answer, label) for label in labels] for answer in answers]
    rows, columns = linear_sum_assignment(gains, maximize=True)
    fit = {answers[row]: labels[column] for row, column in zip(rows, columns, strict=True)}
    for answer, row in zip(answers, gains, strict=True):  # a model may have finer classes, such as stars
        clear = max(row) > _CLEAR_MAJORITY * sum(row) and not is_neutral(answer)
        fit.setdefault(answer, labels[row.index(max(row))] if clear else _NO_CLASS)
    return {answer: fit[answer] for answer in answers}


def _is_number(label: str) -> bool:
    return bool(re.fullmatch(r"(label_)?-?\d+(\.0)?", label_name(label)))


def _pasted(option: str, mapping: Mapping[str, str]) -> str:
    """Write a mapping as a flag with its values, or as a keyword of `alteron.check`."""
    if not option.startswith("--"):
        return f"{option}={mapping!r}"
    return shlex.join([option, *(f"{old}={new}" for old, new in mapping.items())])
