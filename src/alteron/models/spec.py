"""The description of a model: the keys of model.yaml, and where its files are. Nothing is loaded here."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, Self

import yaml
from pydantic import Field, model_validator

from alteron.config.policy import by_label
from alteron.config.schema import Count, NotABool, Section, Share, Text, read_yaml
from alteron.errors import AlteronError, listing
from alteron.models.backends.packaged.sentence_model import needs_sentence_transformers
from alteron.models.backends.recipe import LocalKind
from alteron.models.placement import Cluster
from alteron.models.remote.options import Endpoint, Llm
from alteron.task.labels import label_name
from alteron.task.tasks import TASKS, Task

MODEL_FILE = "model.yaml"
MLMODEL = "MLmodel"

MODEL_FILES = (".onnx", ".skops", ".joblib", ".pkl", ".pickle")
WEIGHTS = re.compile(r"(model\.safetensors|pytorch_model\.bin)(\.index\.json)?")  # as transformers names them
KEYS = ("hub", "loader", "file", "endpoint", "llm", "predictions")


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
    thresholds: Share | Mapping[Text, Share] | None = None
    """The probability from which a label of a set is given: for all, or by label."""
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
        return [key for key in KEYS if getattr(self, key)]

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if len(self.named) > 1:
            raise ValueError(f"`{self.named[0]}` and `{self.named[1]}` each name a model. Keep one.")
        if self.file and Path(self.file).suffix.lower() not in MODEL_FILES and not WEIGHTS.fullmatch(self.file):
            raise ValueError(
                f"`file` must end in one of {listing(MODEL_FILES)}, or be the folder's model.safetensors. "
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
    task: Task = TASKS["topic"]
    """What it is asked to do. `start_model` sets it."""

    def for_task(self, task: Task) -> "ModelSpec":
        """Return the model with the task that it is to do, under its own thresholds."""
        given = self.options.thresholds
        if given is not None and task.shape != "labels":
            raise AlteronError("`thresholds` is for the task multilabel. For classes, use `operating_points`.")
        limits = {"*": given} if isinstance(given, float) else by_label(given or {})
        own_names = ((label_name(old), label_name(new)) for old, new in self.options.labels.items())
        limits |= {old: limits.pop(new) for old, new in own_names if new in limits}
        return replace(self, task=replace(task, thresholds=tuple(sorted(limits.items()))))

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
        if self.onnx_file:
            return "onnx"
        folder = None if self.options.hub or self.is_elsewhere else self.folder
        if folder and not file and is_mlflow_folder(folder):
            return "mlflow"
        if folder and not WEIGHTS.fullmatch(file or "") and needs_sentence_transformers(folder):
            return "sentence-transformers"
        if file and not WEIGHTS.fullmatch(file):
            return "sklearn"
        return "spacy" if folder and is_spacy_folder(folder) else "transformers"

    @property
    def runs_own_code(self) -> bool:
        """Whether it runs code of the user's: a loader, a pickle, a skops file with `trusted_types`, or a pyfunc.

        A pickle counts because it names classes whose code may lie anywhere.
        """
        kind, file = self.local_kind, self.options.file
        if kind == "mlflow":
            return not _holds_only_data(mlflow_flavours(self.root))
        if file and kind in ("sklearn", "sentence-transformers"):
            return not file.lower().endswith(".skops") or bool(self.options.trusted_types)
        return bool(self.loader)

    @property
    def may_call_anything(self) -> bool:
        """Whether any installed package could change its answers, as with the user's own code or a spaCy pipeline.

        That also holds for what MLflow or sentence-transformers loads. For others only the inference libraries count.
        """
        return self.runs_own_code or self.local_kind in ("spacy", "mlflow", "sentence-transformers")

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


def is_spacy_folder(folder: Path) -> bool:
    """Tell whether a folder holds a saved spaCy pipeline, by its config.cfg and meta.json."""
    return (folder / "config.cfg").is_file() and (folder / "meta.json").is_file()


def is_mlflow_folder(folder: Path) -> bool:
    """Tell whether a folder holds a model that MLflow saved, by its MLmodel file."""
    return (folder / MLMODEL).is_file()


def mlflow_flavours(folder: Path) -> dict[str, dict[str, Any]]:
    """Return the settings of each flavour in a folder's MLmodel file, by its name. Fail if the file has none."""
    try:
        flavours = yaml.safe_load((folder / MLMODEL).read_bytes())["flavors"]
        return {name: dict(settings) for name, settings in flavours.items()}
    except (yaml.YAMLError, AttributeError, KeyError, TypeError, ValueError) as error:
        raise AlteronError(f"{folder / MLMODEL}: its `flavors` cannot be read. Save the model again.") from error


def _holds_only_data(flavours: Mapping[str, Mapping[str, Any]]) -> bool:
    """Tell whether an MLflow model is a transformers or spaCy pipeline or a plain skops file, with no bundled code."""
    if any(settings.get("code") for settings in flavours.values()):
        return False
    if sklearn := flavours.get("sklearn"):
        return sklearn.get("serialization_format") == "skops" and not sklearn.get("skops_trusted_types")
    return "transformers" in flavours or "spacy" in flavours
