"""From what a user typed, or wrote in model.yaml, to a description of a model. Nothing is loaded here."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from pydantic import model_validator

from alteron.config.schema import Count, Section, Text, read_yaml
from alteron.errors import AlteronError

MODEL_FILE = "model.yaml"

_LOADER = re.compile(r"(?P<module>.+\.py|[\w.]+):(?P<function>\w+)")
_HUB_ID = re.compile(r"(?P<hub>\w[\w.-]*(/[\w.-]+)?)(@(?P<revision>[\w./-]+))?")
_KINDS = "a Hugging Face folder, a folder with a model.yaml, a hub id, or file.py:function"


class ModelOptions(Section):
    """The contents of model.yaml."""

    hub: str | None = None
    loader: str | None = None
    revision: Text | None = None
    depends_on: tuple[str, ...] = ()
    labels: Mapping[Text, Text] = {}
    max_length: Count | None = None
    batch_size: Count | None = None
    force_batching: bool = False

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if self.hub and self.loader:
            raise ValueError("`hub` and `loader` each name a model. Keep one.")
        return self


@dataclass(frozen=True)
class LoaderSpec:
    module: Path | str
    """A Python file, or the name of an importable module."""
    function: str

    def __str__(self) -> str:
        return f"{self.module}:{self.function}"


@dataclass(frozen=True)
class ModelSpec:
    version: str
    folder: Path | None = None
    loader: LoaderSpec | None = None
    options: ModelOptions = field(default_factory=ModelOptions)

    @property
    def dependencies(self) -> list[Path]:
        return [(self.folder or Path()) / name for name in self.options.depends_on]


def parse_loader(text: str, folder: Path = Path()) -> LoaderSpec:
    found = _LOADER.fullmatch(text)
    if not found:
        raise AlteronError(f"{text!r} is not a loader. Write it as file.py:function or module:function.")
    if not found["module"].endswith(".py"):
        return LoaderSpec(found["module"], found["function"])
    file = folder / found["module"]
    if not file.is_file():
        raise AlteronError(f"{file}: the loader's file does not exist. Check the path.")
    return LoaderSpec(file, found["function"])


def from_parts(version: str, folder: Path | None, loader: str | None = None) -> ModelSpec:
    """A model from a folder, a loader, or a loader that is handed the folder."""
    if folder is None:
        if loader is None:
            raise AlteronError("No model was given. Name its folder, or a loader with --model-loader.")
        return ModelSpec(version, loader=parse_loader(loader))
    if not folder.is_dir():
        raise AlteronError(f"{folder}: no such folder, so there is no model {version!r}. Check the path.")
    described = folder / MODEL_FILE
    options = read_yaml(ModelOptions, described) if described.exists() else ModelOptions()
    chosen = parse_loader(loader) if loader else parse_loader(options.loader, folder) if options.loader else None
    if not (chosen or options.hub or (folder / "config.json").is_file()):
        raise AlteronError(
            f"{folder}: no model here. Add Hugging Face weights with their config.json, "
            f"or a {MODEL_FILE} that names a `hub` id or a `loader`."
        )
    spec = ModelSpec(version, folder, chosen, options)
    for path in (path for path in spec.dependencies if not path.exists()):
        raise AlteronError(f"{described}: depends_on: {path} does not exist. Paths start at the model's folder.")
    return spec


def from_text(text: str) -> ModelSpec:
    """A model from one argument: a folder, a loader, or a hub id with an optional @revision."""
    path = Path(text)
    if text and path.is_dir():
        return from_parts(path.resolve().name, path)
    if found := _LOADER.fullmatch(text):
        return from_parts(f"{Path(found['module']).name}:{found['function']}", None, text)
    if path.is_file():
        raise AlteronError(f"{text}: a file alone is not a model. Give {_KINDS}.")
    # "models/v9" has the form of a hub id, but where models/ exists it is a mistyped path.
    if (found := _HUB_ID.fullmatch(text)) and not ("/" in text and path.parent.is_dir()):
        return ModelSpec(text, options=ModelOptions(hub=found["hub"], revision=found["revision"]))
    raise AlteronError(f"{text}: no such model. Give {_KINDS}.")
