"""From what a user typed, or wrote in model.yaml, to a description of a model. Nothing is loaded here."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, model_validator

from alteron.config.schema import Count, NotABool, Section, Text, read_yaml
from alteron.errors import AlteronError, listing
from alteron.models.backends.recipe import LocalKind
from alteron.models.placement import Cluster
from alteron.models.remote.options import Endpoint, Llm

MODEL_FILE = "model.yaml"

_LOADER = re.compile(r"(?P<module>.+\.py|[\w.]+):(?P<function>\w+)")
_HUB_ID = re.compile(r"(?P<hub>\w[\w.-]*(/[\w.-]+)?)(@(?P<revision>[\w./-]+))?")
_MODEL_FILES = (".onnx", ".skops", ".joblib", ".pkl", ".pickle")
_WEIGHTS = re.compile(r"(model\.safetensors|pytorch_model\.bin)(\.index\.json)?")  # as transformers names them
_ANSWER_FILES = (".csv", ".jsonl")
_KEYS = ("hub", "loader", "file", "endpoint", "llm", "predictions")
_KINDS = (
    f"a model's folder, a hub id, a model file ({listing(_MODEL_FILES)}), a .yaml file with the keys of {MODEL_FILE}, "
    f"a file of answers ({listing(_ANSWER_FILES)}), or file.py:function"
)


class ModelOptions(Section):
    """The contents of model.yaml: which model it is, and how to run it."""

    hub: str | None = None
    loader: str | None = None
    file: str | None = None
    endpoint: Endpoint | None = None
    llm: Llm | None = None
    predictions: str | None = None
    revision: Text | None = None
    depends_on: tuple[str, ...] = ()
    labels: Mapping[Text, Text] = {}
    max_length: Count | None = None
    batch_size: Count | None = None
    force_batching: bool = False
    trusted_types: tuple[str, ...] = ()
    python: str | None = None
    requirements: str | None = None
    timeout: Annotated[float, Field(gt=0), NotABool] = 600
    """Seconds to load, and to answer one batch."""

    @property
    def named(self) -> list[str]:
        """The keys that are set, of those that name a model, such as `hub` and `loader`. There is at most one."""
        return [key for key in _KEYS if getattr(self, key)]

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if len(self.named) > 1:
            raise ValueError(f"`{self.named[0]}` and `{self.named[1]}` each name a model. Keep one.")
        if self.file and Path(self.file).suffix.lower() not in _MODEL_FILES and not _WEIGHTS.fullmatch(self.file):
            raise ValueError(
                f"`file` must end in one of {listing(_MODEL_FILES)}, or be the folder's model.safetensors. "
                "For any other, write a `loader`."
            )
        local_keys = sorted(self.model_fields_set & {"python", "requirements", "timeout"})
        if local_keys and (self.endpoint or self.llm or self.predictions):
            raise ValueError(
                f"`{local_keys[0]}` here is for a model that runs on this machine. Remove it. "
                "A server's `timeout` goes under `endpoint` or `llm`."
            )
        return self


@dataclass(frozen=True)
class LoaderSpec:
    """A user's function that loads a model, as named by file.py:function or module:function."""

    module: Path | str
    """A Python file, or the name of an importable module."""
    function: str

    def __str__(self) -> str:
        return f"{self.module}:{self.function}"


@dataclass(frozen=True)
class ModelSpec:
    """A model that is not loaded yet: its version name, where it comes from, and how and where it is to run."""

    version: str
    folder: Path | None = None
    loader: LoaderSpec | None = None
    options: ModelOptions = field(default_factory=ModelOptions)
    live: object = None
    """A model that is already in memory."""
    live_name: str | None = None
    """Stands for it in the fingerprint, since it has no files to hash."""
    beside: Path = Path()
    """Where the paths in `options` start, for a model that has no folder of its own."""
    labels_option: str = "--labels"
    """The flag or keyword by which the user can map this model's labels."""
    cluster: Cluster | None = None
    """Where its snapshots run, if not on this machine."""
    python: str | None = None
    """An interpreter from a flag or params.yaml. It replaces the `python` and `requirements` of model.yaml."""

    @property
    def is_elsewhere(self) -> bool:
        """Whether it is an endpoint, an LLM or a file of answers, so that nothing is loaded on this machine."""
        return not self.loader and bool(self.options.endpoint or self.options.llm or self.options.predictions)

    @property
    def local_kind(self) -> LocalKind:
        """Which backend loads it on this machine. "transformers" if nothing points to another."""
        file = self.options.file
        if self.live is not None:
            return "live"
        if self.loader:
            return "loader"
        if file and not _WEIGHTS.fullmatch(file):
            return "onnx" if self.onnx_file else "sklearn"
        return "spacy" if self.folder and is_spacy_folder(self.folder) and not self.options.hub else "transformers"

    @property
    def runs_own_code(self) -> bool:
        """Whether it runs code of the user's: a loader, a pickle, or a skops file with `trusted_types`.

        A pickle counts because it names classes whose code may lie anywhere.
        """
        is_plain_skops = (self.options.file or "").lower().endswith(".skops") and not self.options.trusted_types
        return bool(self.loader) or (self.local_kind == "sklearn" and not is_plain_skops)

    @property
    def may_call_anything(self) -> bool:
        """Whether any installed package could change its answers, as with the user's own code or a spaCy pipeline.

        For other models only the inference libraries count.
        """
        return self.runs_own_code or self.local_kind == "spacy"

    @property
    def pinned_commit(self) -> str | None:
        """A hub model's `revision`, if it is a full commit hash. None for a branch, a tag, or any other model."""
        revision = self.options.revision or ""
        is_from_hub = self.options.hub and not self.loader
        return revision if is_from_hub and re.fullmatch(r"[0-9a-f]{40}", revision) else None

    @property
    def root(self) -> Path:
        """The folder at which the paths in `options` start: the model's own, or else `beside`."""
        return self.folder or self.beside

    @property
    def loader_file(self) -> Path | None:
        """The loader's .py file. None if there is no loader, or it is imported by name."""
        return self.loader.module if self.loader and isinstance(self.loader.module, Path) else None

    @property
    def loader_module(self) -> str | None:
        """The name by which the loader's module is imported. None if there is no loader, or it is a file."""
        return self.loader.module if self.loader and isinstance(self.loader.module, str) else None

    @property
    def model_file(self) -> Path | None:
        """The path of the file that the option `file` names, or None if that is not set."""
        return self.root / self.options.file if self.options.file else None

    @property
    def onnx_file(self) -> Path | None:
        """The model's file if it is an .onnx file, and otherwise None."""
        return self.model_file if (self.options.file or "").lower().endswith(".onnx") else None

    @property
    def dependencies(self) -> list[Path]:
        """The paths that `depends_on`, `file`, `predictions`, `requirements` and an LLM's `prompt_file` name."""
        options = self.options
        names = [*options.depends_on, *filter(None, [options.file, options.predictions, options.requirements])]
        return [*(self.root / name for name in names), *(options.llm.files(self.root) if options.llm else ())]

    def on(self, cluster: Cluster | None) -> "ModelSpec":
        """Return a copy whose snapshots run on this cluster or, given None, on this machine."""
        return replace(self, cluster=cluster)

    def with_python(self, python: str | Path | None) -> "ModelSpec":
        """Return a copy that runs in that interpreter. None changes nothing.

        Fail if one is given for a live object, an endpoint, an LLM or a file of answers.
        """
        if python and (self.live is not None or self.is_elsewhere):
            raise AlteronError(
                f"{self.version} is not loaded from files here, so it cannot run in {python}. "
                "Give it as a folder, a file or a loader, or name no interpreter for it."
            )
        return replace(self, python=str(python)) if python else self

    def with_labels(self, labels: Mapping[str, str], option: str = "--labels") -> "ModelSpec":
        """Return a copy in which `labels`, unless empty, replaces the label mapping of model.yaml.

        `option` is the flag or keyword that gave it, for messages to name.
        """
        options = self.options.model_copy(update={"labels": labels}) if labels else self.options
        return replace(self, options=options, labels_option=option)


def read_options(folder: Path) -> ModelOptions:
    """Return what a folder's model.yaml says, or the defaults if it has none."""
    return read_yaml(ModelOptions, folder / MODEL_FILE) if (folder / MODEL_FILE).exists() else ModelOptions()


def _parse_loader(text: str, folder: Path = Path()) -> LoaderSpec:
    """Parse file.py:function or module:function. A file's path starts at `folder`, and must exist."""
    found = _LOADER.fullmatch(text)
    if not found:
        raise AlteronError(f"{text!r} is not a loader. Write it as file.py:function or module:function.")
    if not found["module"].endswith(".py"):
        return LoaderSpec(found["module"], found["function"])
    file = folder / found["module"]
    if not file.is_file():
        raise AlteronError(f"{file}: the loader's file does not exist. Check the path.")
    return LoaderSpec(file, found["function"])


def _own_loader(options: ModelOptions, folder: Path) -> LoaderSpec | None:
    """Return the loader that a .yaml file in `folder` names, if any."""
    return _parse_loader(options.loader, folder) if options.loader else None


def from_parts(version: str, folder: Path | None, loader: str | None = None) -> ModelSpec:
    """Return the spec of a model given as a folder or a file, as a loader, or as a loader and its folder.

    The folder's model.yaml is read, and `loader` wins over the one that it names. If neither names a model, the folder
    is searched for one. Fail if nothing is given, or a path does not exist.
    """
    if folder is None:
        if loader is None:
            raise AlteronError("No model was given. Name its folder, or a loader with --model-loader.")
        return ModelSpec(version, loader=_parse_loader(loader))
    if folder.is_file() and not loader:
        return replace(_from_file(folder), version=version)
    if not folder.is_dir():
        raise AlteronError(f"{folder}: no such folder, so there is no model {version!r}. Check the path.")
    options = read_options(folder)
    chosen = _parse_loader(loader) if loader else _own_loader(options, folder)
    if not (chosen or options.named):
        options = options.model_copy(update={"file": _find_file(folder)})
    return _require_dependencies(ModelSpec(version, folder, chosen, options), folder / MODEL_FILE)


def is_spacy_folder(folder: Path) -> bool:
    """Tell whether a folder holds a saved spaCy pipeline, by its config.cfg and meta.json."""
    return (folder / "config.cfg").is_file() and (folder / "meta.json").is_file()


def _find_file(folder: Path) -> str | None:
    """Return the name of the folder's one model file, or None if the folder as a whole is the model.

    Fail if it holds several models, or none.
    """
    if is_spacy_folder(folder):
        return None
    from_transformers = (folder / "config.json").is_file()
    has_weights = any(chain(folder.glob("*.safetensors"), folder.glob("pytorch_model*.bin")))
    paths = sorted(chain(folder.glob("*"), folder.glob("onnx/*")))
    names = [path.relative_to(folder).as_posix() for path in paths if path.suffix.lower() in _MODEL_FILES]
    if from_transformers and has_weights:
        if not (exports := [name for name in names if name.lower().endswith(".onnx")]):
            return None
        names = [*sorted(path.name for path in folder.iterdir() if _WEIGHTS.fullmatch(path.name)), *exports]
    if len(names) > 1:
        raise AlteronError(
            f"{folder}: holds {listing(names)}. Give the one that you ship, or name it under `file:` in a "
            f"{MODEL_FILE} there."
        )
    if not (names or from_transformers):
        raise AlteronError(
            f"{folder}: no model here. Add Hugging Face weights with their config.json, a spaCy pipeline, a model "
            f"file ({listing(_MODEL_FILES)}), or a {MODEL_FILE} with one of the keys {listing(_KEYS)}."
        )
    return names[0] if names else None


def _require_dependencies(spec: ModelSpec, yaml_file: Path) -> ModelSpec:
    """Return the spec, or fail if a path that its options name does not exist."""
    for path in spec.dependencies:
        if not path.exists():
            raise AlteronError(f"{yaml_file}: {path} does not exist. Paths start at this file's folder.")
    return spec


def _from_file(path: Path) -> ModelSpec:
    """Return the spec that one file stands for: a .yaml file, weights, a model file, or a file of answers."""
    suffix, yaml_file = path.suffix.lower(), path.with_name(MODEL_FILE)
    if path.name == MODEL_FILE:
        return from_parts(path.resolve().parent.name, path.parent)
    if _WEIGHTS.fullmatch(path.name):  # the rest of the folder belongs to these weights
        options = read_options(path.parent)
        if options.named not in ([], ["file"]):  # it describes some other model
            options = ModelOptions()
        options = options.model_copy(update={"file": path.name})
        return _require_dependencies(ModelSpec(path.resolve().parent.name, path.parent, options=options), yaml_file)
    if suffix in (".yaml", ".yml"):
        options = read_yaml(ModelOptions, path)
        if not options.named:
            raise AlteronError(f"{path}: names no model. Add one of the keys {listing(_KEYS)}.")
        if _WEIGHTS.fullmatch(options.file or ""):
            return _require_dependencies(ModelSpec(path.stem, path.parent, options=options), path)
        loader = _own_loader(options, path.parent)
        return _require_dependencies(ModelSpec(path.stem, None, loader, options, beside=path.parent), path)
    if suffix not in (*_MODEL_FILES, *_ANSWER_FILES):
        hint = f" Add its function, as in {path}:load." if suffix == ".py" else ""
        raise AlteronError(f"{path}: this file alone is not a model.{hint} Give {_KINDS}.")
    key = "file" if suffix in _MODEL_FILES else "predictions"
    options = read_options(path.parent)
    if options.named and path.parent / (getattr(options, key) or "") != path:  # it describes some other model
        options = ModelOptions()
    options = options.model_copy(update={key: path.name})
    # Exports are mostly called model.onnx or model.joblib, so the folder tells them apart.
    version = f"{path.resolve().parent.name}/{path.name}" if path.stem == "model" else path.name
    return _require_dependencies(ModelSpec(version, options=options, beside=path.parent), yaml_file)


def from_text(text: str) -> ModelSpec:
    """Return the spec that one argument names: a folder, a loader, a file, or a hub id with an optional @revision.

    They are tried in that order, and the version name is taken from the argument. Fail on a URL or a missing path.
    """
    path = Path(text)
    if text and path.is_dir():
        return from_parts(path.resolve().name, path)
    if found := _LOADER.fullmatch(text):
        return from_parts(f"{Path(found['module']).name}:{found['function']}", None, text)
    if path.is_file():
        return _from_file(path)
    if "://" in text:
        raise AlteronError("A URL alone does not say how to call it. Describe it under `endpoint:` in a .yaml file.")
    if path.suffix.lower() in (*_MODEL_FILES, *_ANSWER_FILES, ".yaml", ".yml"):
        raise AlteronError(f"{text}: no such file. Check the path.")
    # "models/v9" has the form of a hub id, but where models/ exists it is a mistyped path.
    if (found := _HUB_ID.fullmatch(text)) and not ("/" in text and path.parent.is_dir()):
        return ModelSpec(text, options=ModelOptions(hub=found["hub"], revision=found["revision"]))
    raise AlteronError(f"{text}: no such model. Give {_KINDS}.")
