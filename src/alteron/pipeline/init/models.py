"""Planning the folder in models/ of each MODEL argument."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import yaml

from alteron.config.schema import Name, Section, parse
from alteron.errors import AlteronError, listing, require_extra
from alteron.models.backends import onnx_model
from alteron.models.backends.backend import SETFIT_HEAD
from alteron.models.recognise import from_text
from alteron.models.registry import is_mlflow_uri
from alteron.models.spec import MODEL_FILE, ModelSpec, is_spacy_folder, mlflow_flavours
from alteron.pipeline.init.merge import read_mapping
from alteron.pipeline.init.plan import Plan, files_in
from alteron.pipeline.init.repository import Repository
from alteron.run import layout
from alteron.run.versions import ORIGINS, describe_origins

# A loader's needs are told from what it imports, and an MLflow model's from its flavours and requirements.
_EXTRAS = {
    "hf": ("torch", "transformers"),
    "onnx": ("onnxruntime",),
    "sklearn": ("joblib", "sklearn", "skops"),
    "openai": ("openai",),
    "mlflow": ("mlflow",),
    "sentence-transformers": ("sentence_transformers",),
    "setfit": ("setfit",),
}


class _Folder(Section):
    name: Name


@dataclass(frozen=True)
class Version:
    """A MODEL argument of `alteron init`, with the name that the model gets in the pipeline."""

    argument: str
    name: str
    spec: ModelSpec | None
    """None for a model that DVC has yet to make or fetch."""
    in_place: bool
    """Whether it was given as a folder in models/, so that nothing is copied."""

    @property
    def folder(self) -> Path:
        """Return the version's folder in the pipeline, models/NAME."""
        return layout.model(self.name)

    @property
    def extras(self) -> set[str]:
        """Return the names of Alteron's extras, such as "onnx", that the workflow must install to run the model.

        There are none for a model that is not here yet, or that has an interpreter or requirements of its own.
        """
        if not (spec := self.spec):
            return set()
        options = spec.options
        if options.python or options.requirements:
            return set()
        if spec.loader:
            code = spec.loader.module.read_bytes() if isinstance(spec.loader.module, Path) else b""
            imported = {name.decode() for name in re.findall(rb"(?m)^\s*(?:from|import)\s+(\w+)", code)}
            return _extras_with(imported)
        if spec.local_kind == "mlflow":
            return _extras_with({"mlflow", *mlflow_flavours(spec.root), *_required_modules(spec.root)})
        if options.file == SETFIT_HEAD and spec.local_kind == "sentence-transformers":
            return {"setfit"}
        if spec.local_kind in ("onnx", "sklearn", "sentence-transformers"):
            return {spec.local_kind}
        if options.llm:
            return {"openai"}
        return set() if options.endpoint or options.predictions or is_spacy_folder(spec.root) else {"hf"}


def _extras_with(modules: set[str]) -> set[str]:
    """Return the extras that install any of these modules."""
    return {extra for extra, installed in _EXTRAS.items() if modules.intersection(installed)}


def _required_modules(folder: Path) -> set[str]:
    """Return the packages in an MLflow model's requirements.txt, spelt as their modules are."""
    file = folder / "requirements.txt"
    names = re.findall(r"(?m)^\w[\w-]*", file.read_text("utf-8", "replace")) if file.is_file() else []
    return {name.lower().replace("scikit-learn", "sklearn").replace("-", "_") for name in names}


def name_versions(baseline: str, candidate: str, repository: Repository) -> tuple[Version, Version]:
    """Return the baseline and the candidate, each named after its argument.

    Where the names differ only in case or not at all, those that will be copied end in -1 and -2.
    """
    old, new = _version(baseline, repository), _version(candidate, repository)
    if old.name.casefold() != new.name.casefold():
        return old, new
    return (
        old if old.in_place else replace(old, name=f"{old.name}-1"),
        new if new.in_place else replace(new, name=f"{new.name}-2"),
    )


def _from_here(path: Path) -> Path:
    return Path(os.path.relpath(path))


def _version(argument: str, repository: Repository) -> Version:
    """Return the version for one argument. Fail if it names a folder in models/ that is missing and unknown to DVC."""
    path = _from_here(Path(argument or "."))
    folder = path.parent if path.name == MODEL_FILE else path
    if layout.model(folder.name) == folder and not folder.is_file() and ":" not in folder.name:
        name = parse(_Folder, {"name": folder.name}, folder).name
        # What a stage will write may be there in part, so it is judged when the pipeline runs.
        if repository.in_dvc(folder) and not (folder.is_dir() and files_in(folder)):
            return Version(argument, name, None, in_place=True)
        if not folder.exists():
            raise AlteronError(f"{folder}: no such folder, and no DVC stage writes it. Check the path.")
        return Version(argument, name, from_text(argument), in_place=True)
    spec = from_text(argument)
    name = spec.version.removesuffix(path.suffix) if path.is_file() else spec.version
    if spec.options.hub and not path.exists():
        name = name.partition("/")[2] or name
    name = re.sub(r"[^\w.+-]+", "-", name.replace(".py:", "-")).strip("_.+-")
    return Version(argument, name or "model", spec, in_place=False)


def require_changes_seen(candidate: Version, repository: Repository) -> None:
    """Fail if a DVC stage writes the files of a candidate that lies outside models/.

    DVC orders stages by their paths, so the gate follows a stage only if that writes the candidate's own folder.
    """
    if (spec := candidate.spec) and not candidate.in_place:
        for path in filter(None, [spec.folder, *spec.dependencies]):
            if stage := repository.stage_writing(_from_here(path)):
                raise AlteronError(
                    f"{path}: the stage {stage!r} writes it, and the gate would not see it change. Make that stage "
                    f"write a folder such as {candidate.folder}, and give that as the --candidate."
                )


def place_model(version: Version, plan: Plan) -> None:
    """Plan the version's folder in models/, with a model.yaml whose paths work from there. One in place is left alone.

    Files that are the model are copied. Code stays where its imports and paths work, and is referred to.
    """
    spec, target = version.spec, version.folder
    if version.in_place or not spec:
        return
    given = Path(version.argument)
    yaml_file = given if given.suffix.lower() in (".yaml", ".yml") else None
    if spec.folder:
        yaml_file = spec.folder / MODEL_FILE
    own_settings = read_mapping(yaml_file) if yaml_file else {}
    settings = dict(own_settings) if yaml_file else _new_settings(version, spec, plan)

    copies: dict[Path, Path] = {}
    if spec.folder:
        if target.resolve().is_relative_to(spec.folder.resolve()):
            raise AlteronError(f"{spec.folder}: holds the project itself. Give the model a folder of its own.")
        copies = {path.relative_to(spec.folder): path for path in files_in(spec.folder)}
    settings |= dict(_rebased_paths(settings, spec, target, copies))
    copies.pop(Path(MODEL_FILE), None)

    files: dict[Path, bytes | Path] = dict(copies)
    if settings != own_settings:
        files[Path(MODEL_FILE)] = yaml.safe_dump(settings, sort_keys=False, allow_unicode=True).encode()
    elif yaml_file and yaml_file.exists():
        files[Path(MODEL_FILE)] = yaml_file
    if target.is_dir() and (others := [path for path in files_in(target) if path.relative_to(target) not in files]):
        raise AlteronError(
            f"{target}: exists already, and holds {listing(map(str, others), most=3)}. "
            f"Give {target} itself if that is the model, or move it away."
        )
    origins = {Path(): spec.folder} if spec.folder else copies
    is_download = is_mlflow_uri(version.argument)
    if origins and not is_download:
        files[Path(ORIGINS)] = describe_origins(origins)
    for name, content in files.items():
        plan.create(target / name, content)
    if not spec.folder and spec.loader:
        plan.notes.append(
            f"{target} refers to the loader {spec.loader}, which CI needs too. Keep it in the repository."
        )
    elif is_download:
        plan.notes.append(f"{target} is a copy of what {version.argument} is now, and does not follow MLflow.")
    elif given.exists():
        plan.notes.append(
            f"The pipeline runs the copy in {target}. If {given} changes, the gate stops until you copy it again."
        )


def _new_settings(version: Version, spec: ModelSpec, plan: Plan) -> dict[str, Any]:
    """Return the settings for the model.yaml of a model that came without one. A hub model is pinned if possible."""
    if spec.loader:
        return {"loader": str(spec.loader)}
    if not spec.options.hub:
        return spec.options.model_dump(exclude_defaults=True)
    earlier = read_mapping(version.folder / MODEL_FILE)
    if earlier.get("hub") == spec.options.hub:  # the hub may have moved on since it was pinned
        return earlier
    revision = _hub_commit(spec.options.hub, spec.options.revision, plan) or spec.options.revision
    return {"hub": spec.options.hub} | ({"revision": revision} if revision else {})


def _hub_commit(hub: str, revision: str | None, plan: Plan) -> str | None:
    """Return the commit of a hub model's revision, or None, with a note in the plan, if the hub is out of reach."""
    require_extra("hf", f"{hub} is no local path, and a model from the hub", "huggingface_hub")
    from huggingface_hub import errors, hf_hub_download

    try:
        return Path(hf_hub_download(hub, "config.json", revision=revision)).parent.name
    except (OSError, ValueError) as error:
        # A name without an owner that cannot be looked up is more likely a mistyped folder.
        if not isinstance(error, errors.LocalEntryNotFoundError) or "/" not in hub:
            raise AlteronError(
                f"{hub}: not a local folder, and the hub did not serve it ({str(error).splitlines()[0]}). "
                "Check the path, or the id, the revision and the network."
            ) from error
    plan.notes.append(f"The hub was not reached, so {hub} is not pinned. Set a commit as its `revision`.")
    return None


def _rebased_paths(
    settings: dict[str, Any], spec: ModelSpec, target: Path, copies: dict[Path, Path]
) -> Iterator[tuple[str, Any]]:
    """Yield each setting that holds paths, as seen from `target`. Add the files that must come along to `copies`."""

    def comes_along(name: str) -> bool:
        path = Path(os.path.normpath(name))
        return bool(spec.folder) and any(copy.is_relative_to(path) for copy in copies)

    def referred(name: str) -> str:
        return name if comes_along(name) else Path(os.path.relpath(spec.root / name, target)).as_posix()

    def copied(name: str) -> str:
        if comes_along(name):
            return name
        file = spec.root / name
        for path in file, *(onnx_model.files_beside(file) if file.suffix.lower() == ".onnx" else ()):
            copies[path.relative_to(file.parent) if path.is_relative_to(file.parent) else Path(path.name)] = path
        return file.name

    module, _, function = (settings.get("loader") or "").rpartition(":")
    if module.endswith(".py"):
        yield "loader", f"{referred(module)}:{function}"
    if settings.get("depends_on"):
        yield "depends_on", [referred(name) for name in settings["depends_on"]]
    if settings.get("requirements"):
        yield "requirements", referred(settings["requirements"])
    if (python := settings.get("python")) and not Path(python).is_absolute() and (spec.root / python).exists():
        yield "python", Path(os.path.relpath(spec.root / python, target)).as_posix()
    for key in "file", "predictions":
        if settings.get(key):
            yield key, copied(settings[key])
    if prompt := (settings.get("llm") or {}).get("prompt_file"):
        yield "llm", settings["llm"] | {"prompt_file": copied(prompt)}
