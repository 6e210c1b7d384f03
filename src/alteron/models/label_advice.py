"""What to make of a label that the data lacks: another name for one of its classes, or a class of the model's own."""

import json
import re
import shlex
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from alteron.errors import excerpt, listing
from alteron.models.labels import NO_CLASS, LabelMap
from alteron.models.spec import MODEL_FILE
from alteron.task.labels import is_neutral, label_name
from alteron.task.output import NO_ANSWER

_MOST_EXTRA = 20  # a model with more labels of its own than this is answering in free text
_CLEAR_MAJORITY = 0.75
_RENAMED, _FINER = 3, 5  # sources from which to tell that an answer is a class under another name, or a part of one
_LONE_CLASSES = 3  # with one example each, from which the data surely has none of some others


@dataclass(frozen=True)
class LabelEvidence:
    """A model's answers to some labelled sources, from which to tell what its unknown labels mean."""

    label_map: LabelMap
    counts: Counter[tuple[str, str]]
    """Of each answer with each true label."""
    listed: Collection[str]
    """Every label that the model can give. Empty if that is not known."""

    def is_own_class(self, answer: str) -> bool:
        """Tell whether an unknown answer is a class of which the data has no example.

        The model's other labels must be the data's, and no mapping may fit. It must list the answer, unless the data
        is so sparse that classes are bound to be missing.
        """
        is_sparse = sum(size == 1 for size in self._sizes.values()) >= _LONE_CLASSES
        is_plausible = answer in self.listed if self.listed else is_sparse and not self._is_free_text
        return is_plausible and self._names_agree and not self._renames

    @cached_property
    def _sizes(self) -> Counter[str]:
        return Counter(label for _, label in self.counts.elements())

    @cached_property
    def _answers(self) -> list[str]:
        return sorted({answer for answer, _ in self.counts} - {NO_ANSWER})

    @property
    def _is_free_text(self) -> bool:
        return len(self._answers) > 2 * len(self.label_map.labels) + _MOST_EXTRA and not self.listed

    @cached_property
    def _names_agree(self) -> bool:
        """Whether the answers that have the name of a label mostly mean that label, as far as they mean any."""
        known = {answer: label for answer in self._answers if (label := self.label_map.resolve(answer))}
        by_name = sum(self.counts[pair] for pair in known.items())
        at_best = sum(max(self.counts[answer, label] for label in self._sizes) for answer in known)
        return by_name > _CLEAR_MAJORITY * at_best

    @cached_property
    def _renames(self) -> dict[str, str]:
        """Each unknown answer that plainly stands for one of the data's labels, with that label."""
        unclaimed = set(self._sizes) - set(map(self.label_map.resolve, self.listed or self._answers))
        renames = {}
        for answer in self._answers:
            given = Counter({label: self.counts[answer, label] for label in self._sizes})
            [(label, n)] = given.most_common(1)
            is_renamed = label in unclaimed and n >= _RENAMED and 2 * n > given.total()
            is_finer = n >= _FINER and n > _CLEAR_MAJORITY * given.total() and not is_neutral(answer)
            if self.label_map.resolve(answer) is None and (is_renamed or is_finer):
                renames[answer] = label
        return renames

    def advise(self, unknown: str, option: str) -> str:
        """Return the error message for an unknown label, with a mapping if one fits, ready to paste."""
        labels, total = self.label_map.labels, self.counts.total()
        problem = f"It returned the unknown label {excerpt(unknown)}; the data has {listing(labels)}."
        if self._is_free_text:
            return f"{problem} It gave {len(self._answers)} different answers, so check that it returns labels."
        if self._names_agree:
            others = sorted({unknown, *(each for each in self._answers if self.label_map.resolve(each) is None)})
            fit = {answer: self.label_map.resolve(answer) or NO_CLASS for answer in self._answers} | self._renames
            if not self._renames:
                return f"{problem} {self._how_to_declare(others, option)}"
            return self._offer(problem, fit, self._renames, option) + f"\n{self._how_to_declare(others, option)}"
        answers = sorted({unknown, *self._answers})
        fit = _best_fit(answers, list(labels), self.counts)
        right, constant = sum(self.counts[pair] for pair in fit.items()), max(self._sizes.values())
        if right <= constant and (len(answers) < len(labels) or 2 * right < total):
            return f"{problem} No mapping would make it better than a constant answer, so check the model and the data."
        return self._offer(problem, fit, {old: new for old, new in fit.items() if label_name(old) != new}, option)

    def _how_to_declare(self, answers: Sequence[str], option: str) -> str:
        names, option = list(map(label_name, answers)), _of_data(option)
        added, wrong = (
            _pasted(option, each) for each in (dict(zip(names, names, strict=True)), dict.fromkeys(names, "-"))
        )
        return (
            f"If that is a class of which the data has no example yet, declare it with {added}, or under "
            f"`corpus.labels` in params.yaml. With {wrong} it counts as wrong."
        )

    def _offer(self, problem: str, fit: Mapping[str, str], changes: Mapping[str, str], option: str) -> str:
        label_map, right = self.label_map, sum(self.counts[pair] for pair in fit.items())
        # The shorter flag of `check` renames the data's labels too, so it is offered only where it would touch none.
        touches_data = any(label_name(answer) in (*label_map.labels, "-1") for answer in changes)
        shared = option.startswith("--") and not (touches_data or label_map.renamed or label_map.own)
        lines = [
            f"{problem} Labels are matched by name. This mapping fits best, with {right} of {self.counts.total()} "
            f"sources right. If it is the one you mean, pass it, or put it in the model's {MODEL_FILE}:",
            f"  {_pasted('--labels' if shared else option, changes)}",
            f"  labels: {json.dumps(changes, ensure_ascii=False)}",
        ]
        only_model_has_names = all(map(_is_number, label_map.labels)) and not any(map(_is_number, fit))
        if NO_CLASS in changes.values():
            lines.append(f"An answer that is mapped to {NO_CLASS} counts as wrong.")
        elif only_model_has_names and len(set(fit.values())) == len(fit):
            named = _pasted(_of_data(option), {label: label_name(answer) for answer, label in fit.items()})
            lines.append(f"Some relations need named labels, so better still, name the data's when it is read: {named}")
        return "\n".join(lines)


def _of_data(option: str) -> str:
    """Return the flag or the keyword that renames the data's labels, whichever kind `option` is."""
    return "--labels" if option.startswith("--") else "labels"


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
        fit.setdefault(answer, labels[row.index(max(row))] if clear else NO_CLASS)
    return {answer: fit[answer] for answer in answers}


def _is_number(label: str) -> bool:
    return bool(re.fullmatch(r"(label_)?-?\d+(\.0)?", label_name(label)))


def _pasted(option: str, mapping: Mapping[str, str]) -> str:
    """Write a mapping as a flag with its values, or as a keyword of `alteron.check`."""
    if not option.startswith("--"):
        return f"{option}={mapping!r}"
    return shlex.join([option, *(f"{old}={new}" for old, new in mapping.items())])
