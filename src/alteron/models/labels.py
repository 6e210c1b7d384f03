"""Matching a model's labels to the data's by name."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from alteron.task.labels import label_name
from alteron.task.output import NO_ANSWER

NO_CLASS = "-"
"""Maps a model's label to none of the data's, so that it counts as wrong."""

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
        name = self.name(answer)
        if name in (NO_CLASS, NO_ANSWER):
            return NO_ANSWER
        return name if name in self.labels else None

    def name(self, answer: str) -> str:
        """Return an answer as it is called once both mappings are applied, whether or not the data has that label."""
        name = label_name(answer)
        # A report names a permutation by the data's labels, so the model's own mapping may be written in those too.
        return self._in_data(self.own.get(name) or self.own.get(self._in_data(name)) or name)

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


def _by_name(mapping: Mapping[str, str]) -> dict[str, str]:
    return {label_name(old): label_name(new) for old, new in mapping.items()}
