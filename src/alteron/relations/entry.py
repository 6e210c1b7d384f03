"""One relation's entry in a registry.yaml."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, field_validator, model_validator

from alteron.config.schema import ANY_LANGUAGE, ENGLISH, Section, Severity, language_code
from alteron.errors import excerpt, listing
from alteron.relations.expectations import Expectation
from alteron.relations.probe_edit import ProbeEdit
from alteron.task.tasks import ENTAILMENT_TASKS, FIELDS, TASKS, TaskName, tasks_with_field

PLACEHOLDER = re.compile(rf"\{{({'|'.join(FIELDS)})\}}")

_Choices = Annotated[tuple[str, ...], BeforeValidator(lambda value: value if isinstance(value, list) else [value])]


def _language_codes(value: object) -> str:
    """Return a language's code, or a list of them, as one string with spaces between the codes."""
    codes = value if isinstance(value, list) else str(value).split()
    if not codes:
        raise ValueError("name a language, or remove the key.")
    return " ".join(language_code(str(code)) for code in codes)


class RelationEntry(Section):
    """One relation as a registry.yaml declares it: how it edits, what it expects, and for which tasks and language.

    It has exactly one of `implementation` (a Python file), `swap` (words and their replacements), `template`, and
    `edit` (as the search's probes make).
    """

    tasks: tuple[TaskName, ...] = tuple(TASKS)
    change: str = ""
    action: str = ""
    """What it does, as the start of a report's sentence: "Adding a link"."""
    expectation: Expectation = "same-label"
    severity: Severity = "soft-warning"
    implementation: str = ""
    swap: Mapping[str, _Choices] = {}
    template: _Choices = ()
    edit: ProbeEdit | None = None
    language: Annotated[str, BeforeValidator(_language_codes)] = ANY_LANGUAGE
    """The languages that it is for, with spaces between them."""
    default: bool = True
    """Whether the set `default` holds it."""
    needs_parse: bool = False
    needs_entities: bool = False
    edits_protected: bool = False
    """Lets it edit URLs, addresses, handles, markup and code."""
    failure_modes: tuple[str, ...] = ()

    @property
    def parsed(self) -> bool:
        """Whether the relation needs spaCy's parse of each text, with or without named entities."""
        return self.needs_parse or self.needs_entities

    def suits(self, language: str) -> bool:
        """Tell whether the relation is for this language, or for any."""
        return self.language == ANY_LANGUAGE or language in self.language.split()

    @model_validator(mode="before")
    @classmethod
    def _implied(cls, data: Any) -> Any:
        """Fill in what other keys imply: English from a parse, and the tasks from a template or an NLI expectation."""
        if not isinstance(data, dict):
            return data
        implied: dict[str, object] = {}
        if data.get("needs_parse") or data.get("needs_entities"):
            implied["language"] = ENGLISH
        if found := PLACEHOLDER.search(str(data.get("template"))):
            implied["tasks"] = tasks_with_field(found[1])
        if data.get("expectation", "same-label") != "same-label":
            fitting = tasks_with_field(found[1]) if found else TASKS
            implied["tasks"] = [name for name in fitting if TASKS[name].gives_one_class]
        if data.get("expectation") == "entailment-reversed":
            implied["tasks"] = ENTAILMENT_TASKS
        return implied | data

    @field_validator("swap")
    @classmethod
    def _distinct_words(cls, swap: Mapping[str, tuple[str, ...]]) -> Mapping[str, tuple[str, ...]]:
        seen = set()
        for word, choices in swap.items():
            if not (word.strip() and choices and all(map(str.strip, choices))):
                raise ValueError(f"{excerpt(word)}: give a word and what replaces it, as in `film: [movie, picture]`.")
            if word.casefold() in seen:
                raise ValueError(f"{excerpt(word)} is there twice. Keep one: in lower case, it matches any case.")
            seen.add(word.casefold())
        return swap

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if len([given for given in (self.implementation, self.swap, self.template, self.edit) if given]) != 1:
            raise ValueError(
                "give exactly one of `implementation`, `swap`, `template` and `edit`. "
                "To change a built-in relation's severity, use `relations` in alteron.yaml."
            )
        if not self.tasks:
            raise ValueError("`tasks` is empty. Name one, or remove the key.")
        if self.parsed and self.language != ENGLISH:
            raise ValueError(f"the parser reads English only. Write `language: {ENGLISH}`, or do without the parse.")
        if self.expectation == "entailment-reversed" and not set(self.tasks) <= set(ENTAILMENT_TASKS):
            raise ValueError("entailment-reversed is for `tasks: [nli]` alone.")
        if self.expectation != "same-label" and not all(TASKS[task].gives_one_class for task in self.tasks):
            raise ValueError(f"{self.expectation} is for tasks whose answer is one class. Take the others out.")
        for template in self.template:
            names = PLACEHOLDER.findall(template)
            if len(names) != 1 or PLACEHOLDER.fullmatch(template):
                raise ValueError(
                    f"the template {excerpt(template)} needs some words and exactly one of {{text}}, {{premise}} "
                    "and {hypothesis}."
                )
            if not set(self.tasks) <= set(tasks_with_field(names[0])):
                raise ValueError(
                    f"{{{names[0]}}} is for {listing(tasks_with_field(names[0]))}. Make another relation for the rest."
                )
        return self
