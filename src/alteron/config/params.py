"""params.yaml: which versions the pipeline compares, and on which data."""

import json
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, cast

import yaml
from pydantic import AfterValidator, Field

from alteron.config.schema import ENGLISH, Language, Name, Section, Text, load_yaml, parse
from alteron.errors import AlteronError, unknown
from alteron.task.tasks import TaskName

PARAMS_FILE = Path("params.yaml")
DEFAULT_SEED = 42

_SPELLED_OUT = {"tab": "\t", "\\t": "\t", "space": " ", "newline": "\n", "\\n": "\n", "none": ""}
Separator = Annotated[str, AfterValidator(lambda value: _SPELLED_OUT.get(value.lower(), value))]


def _one_character(value: str) -> str:
    if len(value) != 1 or value in '"\r\n':
        raise ValueError(f"expected one character such as ; or the word tab or space, not {value!r}.")
    return value


def _alone_if_one(names: str | tuple[str, ...] | None) -> str | tuple[str, ...] | None:
    """Return a single name without its list, so that both ways to write it are one setting."""
    if isinstance(names, tuple) and len(names) < 2:
        return names[0] if names else None
    return names


class CorpusParams(Section):
    """The settings that decide a corpus: the task, the relations, the seed, and how the source files are read.

    Only the source files themselves and the slice columns that alteron.yaml names lie outside it.
    """

    task: TaskName
    mr_ids: Annotated[tuple[str, ...], Field(min_length=1)] = ("default",)
    language: Language = ENGLISH
    """If it is not given, texts that are plainly not English are an error."""
    seed: int = DEFAULT_SEED
    text_columns: tuple[Text, ...] = ()
    label_column: Annotated[Text | tuple[Text, ...] | None, AfterValidator(_alone_if_one)] = None
    """Several where each is one label of a set."""
    label_separator: Separator | None = None
    """What joins several labels in a cell. Empty if nothing does."""
    no_header: bool = False
    separator: Annotated[Separator, AfterValidator(_one_character)] | None = None
    """What parts the columns of separated text."""
    sheet: Text | None = None
    """A workbook's sheet, or a JSON document's split."""
    encoding: str | None = None
    labels: Mapping[Text, Text] = {}
    """New names for the data's labels. A model that answers with an old name is understood too."""
    must_pass: Path | None = None
    unlabelled: tuple[Path, ...] = ()
    """In a pipeline, the source files that hold unlabelled traffic."""
    no_labels: bool = False
    """Whether all the sources are unlabelled traffic."""

    @property
    def label_columns(self) -> tuple[str, ...]:
        """The label columns that were named, if any."""
        return (self.label_column,) if isinstance(self.label_column, str) else self.label_column or ()


class Params(Section):
    """Alteron's keys in params.yaml: the versions to compare, their interpreters, and the corpus's settings."""

    baseline: Name
    candidate: Name
    reference: Name
    baseline_python: str | None = None
    candidate_python: str | None = None
    siblings: tuple[Name, ...] = ()
    """Versions that were trained as the baseline was, under other seeds."""
    corpus: CorpusParams


def corpus_params(origin: str, **given: object) -> CorpusParams:
    """Return validated corpus settings from flags or keywords, where None stands for one that was not given.

    An error starts with `origin`, which says where the values came from.
    """
    return parse(CorpusParams, {key: value for key, value in given.items() if value is not None}, origin)


def read_params(path: Path = PARAMS_FILE) -> Params:
    """Return Alteron's keys from params.yaml, validated.

    Other top-level keys belong to the project's own stages, and are ignored unless one looks like a misspelling of a
    key of Alteron's that is missing.
    """
    data = load_yaml(path)
    if isinstance(data, dict):
        others = [str(key) for key in data if key not in Params.model_fields]
        for key, field in Params.model_fields.items():
            cutoff = 0.6 if field.is_required() else 0.85  # the project's own `baseline_model` is no typo
            if key not in data and (typos := get_close_matches(key, others, n=1, cutoff=cutoff)):
                raise AlteronError(f"{path}: {unknown('key', typos[0], Params.model_fields)}")
        data = {key: value for key, value in data.items() if key in Params.model_fields}
    return parse(Params, data, path)


def with_versions(baseline: str, candidate: str, path: Path = PARAMS_FILE) -> bytes:
    """Return the bytes of params.yaml with these versions. The baseline takes over the candidate's interpreter.

    Nothing is written. Comments stay, and so does the anchor by which `reference` follows along. Fails if any other key
    would change too.
    """
    text = path.read_bytes().decode()
    before = yaml.safe_load(text)
    changes = {"baseline": baseline} | ({} if candidate == before["candidate"] else {"candidate": candidate})
    if before.get("baseline_python") != before.get("candidate_python"):
        changes["baseline_python"] = before.get("candidate_python")
    for key, value in changes.items():
        text = _with_value(text, key, value)
    may_follow = {"reference": None}
    if yaml.safe_load(text) | may_follow != before | changes | may_follow:
        raise AlteronError(f"{path}: changing `baseline` would change other keys too. Write it as a plain name.")
    return text.encode()


def yaml_scalar(value: str | None) -> str:
    """Return a name as params.yaml should hold it: bare, unless PyYAML or DVC would then read something else."""
    # DVC reads YAML 1.2, in which more that starts with a digit is a number.
    is_plain = value and value[0].isalpha() and yaml.safe_load(value) == value
    return value if value and is_plain else json.dumps(value, ensure_ascii=False)


def _with_value(text: str, key: str, value: str | None) -> str:
    """Return YAML text in which a top-level key has this value. A missing key is added at the end."""
    written = yaml_scalar(value)
    root = cast(yaml.MappingNode, yaml.compose(text))
    if not (node := next((node for name, node in root.value if name.value == key), None)):
        line_end = "\r\n" if "\r\n" in text else "\n"
        return f"{text.rstrip()}{line_end}{key}: {written}{line_end}"
    end = node.end_mark.index
    old_length = len(node.value) + (2 if node.style else 0)  # with its quotes
    space = "" if old_length else " "  # a key without a value ends at its colon
    return text[: end - old_length] + space + written + text[end:]
