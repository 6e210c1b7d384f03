"""Reading YAML into pydantic classes, with errors that name the file, the key and the nearest valid one."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import yaml
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails

from alteron.errors import AlteronError, excerpt, unknown


def _name(value: str) -> str:
    """Return a name that is safe as a folder's: letters, digits and . _ + -, starting with a letter or a digit."""
    if not (value[:1].isalnum() and all(char.isalnum() or char in "._+-" for char in value)):
        raise ValueError(f"{excerpt(value)} names a folder, so use letters, digits and . _ + - only.")
    return value


def _not_a_bool(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("expected a number, not yes or no.")
    return value


def language_code(value: str) -> str:
    """Return the language of a tag such as pt-BR. A name is refused: "English" must not pass for another language."""
    if not (tag := re.fullmatch(r"([a-z]{2,3})([-_]\w+)*", value.strip().lower())):
        raise ValueError(f"expected a language's code such as en, de or pt-BR, not {excerpt(value)}.")
    return ENGLISH if tag[1] == "eng" else tag[1]


ENGLISH, ANY_LANGUAGE = "en", "any"

NotABool = BeforeValidator(_not_a_bool)

Severity = Literal["hard-fail", "soft-warning", "fairness-alert"]
Name = Annotated[str, AfterValidator(_name)]
Language = Annotated[str, AfterValidator(language_code)]
# YAML reads an unquoted 2 as a number, but a column, a label or a version may be called that.
Text = Annotated[str, BeforeValidator(lambda value: str(value) if type(value) is int else value)]
Count = Annotated[int, Field(ge=1), NotABool]
# Below 1, because no rate can fall by more than 1: such a bound would pass everything.
Share = Annotated[float, Field(ge=0, lt=1, allow_inf_nan=False), NotABool]


class Section(BaseModel):
    """The base of every config class: a frozen YAML mapping that refuses unknown keys, and may be left empty."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: object) -> object:
        if data is None:  # an empty file, or a key with nothing under it
            return {}
        if isinstance(data, Mapping):
            for key in data:
                if key not in cls.model_fields:
                    raise ValueError(unknown("key", key, cls.model_fields))
        return data


S = TypeVar("S", bound=Section)


class _Loader(yaml.SafeLoader):
    """A safe YAML loader that refuses a repeated key, where PyYAML would keep the last and silently drop a setting."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        """Return a mapping as a dict, or fail at the first key that it repeats."""
        seen = set()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if key.value in seen:
                raise yaml.MarkedYAMLError(problem=f"the key {key.value!r} is repeated", problem_mark=key.start_mark)
            seen.add(key.value)
        return super().construct_mapping(node, deep)


def load_yaml(path: Path) -> Any:
    """Return a YAML file's data, not yet validated. Fails if it is unreadable, is not valid YAML or repeats a key."""
    try:
        return yaml.load(path.read_bytes(), _Loader)
    except OSError as error:
        raise AlteronError(f"{path}: cannot be read ({error.strerror}). Check the path.") from error
    except yaml.reader.ReaderError as error:
        raise AlteronError(f"{path}: not text at byte {error.position} ({error.reason}). Save it as UTF-8.") from error
    except (yaml.YAMLError, ValueError) as error:  # PyYAML raises ValueError for a date such as 2027-02-30
        detail = str(error).replace('in "<byte string>", ', "at ")
        hint = "\nPut quotes around text that starts with {." if re.search(r"[:-] \{\w+\}", detail) else ""
        if "\N{NO-BREAK SPACE}" in path.read_text("utf-8", "replace"):
            hint += "\nThe file holds no-break spaces, as text copied from a web page does. Make them plain spaces."
        raise AlteronError(f"{path}: not valid YAML. Correct this: {detail}{hint}") from error


def parse(section: type[S], data: object, origin: object) -> S:
    """Return `data` validated as a `section`, or fail with one line for each problem.

    Each line starts with `origin`, the file or flag that the data came from.
    """
    try:
        return section.model_validate(data)
    except ValidationError as error:
        # Not chained: pydantic's own text quotes each value, and one may be refused for holding a key.
        raise AlteronError("\n".join(f"{origin}: {_describe(problem)}" for problem in error.errors())) from None


def read_yaml(section: type[S], path: Path) -> S:
    """Return a YAML file's contents validated as a `section`. Errors name the file and the key."""
    return parse(section, load_yaml(path), path)


def _describe(problem: ErrorDetails) -> str:
    """Return one of pydantic's errors in plain words, after the dotted path of its key."""
    place = ".".join(str(part) for part in problem["loc"] if part != "[key]")
    found = excerpt(problem["input"])
    match problem["type"]:
        case "value_error":
            cause = str(problem["ctx"]["error"])
        case "missing":
            cause = "this key is required. Add it."
        case _ if problem["input"] is None:
            cause = "this key has no value. Give it one, or remove it."
        case "model_type" | "dict_type":
            cause = f"expected lines of `key: value`, not {found}."
        case "tuple_type":
            cause = f"expected a list such as [a, b], not {found}."
        case "string_type":
            cause = f"expected text, not {found}. Put it in quotes."
        case kind if kind.startswith("date"):
            cause = f"expected a date written as 2027-01-31, not {found}."
        case _:
            cause = f"{problem['msg'].replace('Input should', 'should')}, not {found}."
    return f"{place}: {cause}" if place else cause
