"""Recognising which kind of model a user has named, from a folder, a file, a loader, an MLflow URI or a hub id."""

import re
from dataclasses import replace
from itertools import chain
from pathlib import Path

from alteron.config.schema import read_yaml
from alteron.errors import AlteronError, listing
from alteron.models.backends.backend import NO_HEAD, SETFIT_HEAD
from alteron.models.backends.packaged.sentence_model import may_end_in_head, needs_sentence_transformers
from alteron.models.registry import download, is_mlflow_uri
from alteron.models.spec import (
    KEYS,
    MODEL_FILE,
    MODEL_FILES,
    WEIGHTS,
    LoaderSpec,
    ModelOptions,
    ModelSpec,
    is_mlflow_folder,
    is_spacy_folder,
    read_options,
)

_LOADER = re.compile(r"(?P<module>.+\.py|[\w.]+):(?P<function>\w+)")
_HUB_ID = re.compile(r"(?P<hub>\w[\w.-]*(/[\w.-]+)?)(@(?P<revision>[\w./-]+))?")
_ANSWER_FILES = (".csv", ".jsonl")
_KINDS = (
    f"a model's folder, a hub id, a model file ({listing(MODEL_FILES)}), a .yaml file with the keys of {MODEL_FILE}, "
    f"a file of answers ({listing(_ANSWER_FILES)}), an MLflow URI (models:/, runs:/), or file.py:function"
)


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


def _find_file(folder: Path) -> str | None:
    """Return the name of the folder's one model file, or None if the folder as a whole is the model.

    Fail if it holds several models, or none.
    """
    if is_spacy_folder(folder) or is_mlflow_folder(folder):
        return None
    if needs_sentence_transformers(folder):
        return _find_head(folder)
    from_transformers = (folder / "config.json").is_file()
    has_weights = any(chain(folder.glob("*.safetensors"), folder.glob("pytorch_model*.bin")))
    paths = sorted(chain(folder.glob("*"), folder.glob("onnx/*")))
    names = [path.relative_to(folder).as_posix() for path in paths if path.suffix.lower() in MODEL_FILES]
    if from_transformers and has_weights:
        if not (exports := [name for name in names if name.lower().endswith(".onnx")]):
            return None
        names = [*sorted(path.name for path in folder.iterdir() if WEIGHTS.fullmatch(path.name)), *exports]
    if len(names) > 1:
        raise AlteronError(
            f"{folder}: holds {listing(names)}. Give the one that you ship, or name it under `file:` in a "
            f"{MODEL_FILE} there."
        )
    if not (names or from_transformers):
        raise AlteronError(
            f"{folder}: no model here. Add Hugging Face weights with their config.json, a spaCy pipeline, a model "
            f"file ({listing(MODEL_FILES)}), or a {MODEL_FILE} with one of the keys {listing(KEYS)}."
        )
    return names[0] if names else None


def _find_head(folder: Path) -> str | None:
    """Return the name of the head that lies beside a sentence-transformers body, or None if the body ends in one.

    Fail if there are several, or it only gives embeddings. An ONNX file here is an export of the body.
    """
    if (folder / SETFIT_HEAD).is_file():
        return SETFIT_HEAD
    names = sorted(path.name for path in folder.iterdir() if path.suffix.lower() in set(MODEL_FILES) - {".onnx"})
    if len(names) > 1:
        raise AlteronError(f"{folder}: holds {listing(names)}. Name its head under `file:` in a {MODEL_FILE} there.")
    if not (names or may_end_in_head(folder)):
        raise AlteronError(f"{folder}: {NO_HEAD}")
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
    if WEIGHTS.fullmatch(path.name):  # the rest of the folder belongs to these weights
        options = read_options(path.parent)
        if options.named not in ([], ["file"]):  # it describes some other model
            options = ModelOptions()
        options = options.model_copy(update={"file": path.name})
        return _require_dependencies(ModelSpec(path.resolve().parent.name, path.parent, options=options), yaml_file)
    if suffix in (".yaml", ".yml"):
        options = read_yaml(ModelOptions, path)
        if not options.named:
            raise AlteronError(f"{path}: names no model. Add one of the keys {listing(KEYS)}.")
        if WEIGHTS.fullmatch(options.file or ""):
            return _require_dependencies(ModelSpec(path.stem, path.parent, options=options), path)
        loader = _own_loader(options, path.parent)
        return _require_dependencies(ModelSpec(path.stem, None, loader, options, beside=path.parent), path)
    if suffix not in (*MODEL_FILES, *_ANSWER_FILES):
        hint = f" Add its function, as in {path}:load." if suffix == ".py" else ""
        raise AlteronError(f"{path}: this file alone is not a model.{hint} Give {_KINDS}.")
    key = "file" if suffix in MODEL_FILES else "predictions"
    options = read_options(path.parent)
    if options.named and path.parent / (getattr(options, key) or "") != path:  # it describes some other model
        options = ModelOptions()
    options = options.model_copy(update={key: path.name})
    # Exports are mostly called model.onnx or model.joblib, so the folder tells them apart.
    version = f"{path.resolve().parent.name}/{path.name}" if path.stem == "model" else path.name
    return _require_dependencies(ModelSpec(version, options=options, beside=path.parent), yaml_file)


def from_text(text: str) -> ModelSpec:
    """Return the spec that one argument names: an MLflow URI, a folder, a loader, a file, or a hub id[@revision].

    They are tried in that order. The version name is taken from the argument or, for a URI, which is downloaded here,
    from what it resolves to. Fail on a URL or a missing path.
    """
    if is_mlflow_uri(text):
        return from_parts(*download(text))
    path = Path(text)
    if text and path.is_dir():
        return from_parts(path.resolve().name, path)
    if found := _LOADER.fullmatch(text):
        return from_parts(f"{Path(found['module']).name}:{found['function']}", None, text)
    if path.is_file():
        return _from_file(path)
    if "://" in text:
        raise AlteronError("A URL alone does not say how to call it. Describe it under `endpoint:` in a .yaml file.")
    if path.suffix.lower() in (*MODEL_FILES, *_ANSWER_FILES, ".yaml", ".yml"):
        raise AlteronError(f"{text}: no such file. Check the path.")
    # "models/v9" has the form of a hub id, but where models/ exists it is a mistyped path.
    if (found := _HUB_ID.fullmatch(text)) and not ("/" in text and path.parent.is_dir()):
        return ModelSpec(text, options=ModelOptions(hub=found["hub"], revision=found["revision"]))
    raise AlteronError(f"{text}: no such model. Give {_KINDS}.")
