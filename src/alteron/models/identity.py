"""What a model's answers depend on, as far as that can be known without running it."""

from collections.abc import Collection
from pathlib import Path

from alteron.models.backends.onnx_model import files_beside
from alteron.models.provenance import WRITTEN
from alteron.models.spec import MODEL_FILE, ModelSpec, read_options
from alteron.models.worker.environment import Environment, open_environment
from alteron.storage.hashing import hash_folder_files, hash_path, hash_value


def environment_of(spec: ModelSpec) -> Environment:
    """Return the environment in which the model runs, building it if it has `requirements`."""
    if spec.python:
        return open_environment(spec.python)
    requirements = spec.options.requirements
    return open_environment(spec.options.python, spec.root / requirements if requirements else None, spec.root)


def hash_environment(spec: ModelSpec) -> str | None:
    """Hash the installed packages that could change the model's answers. None if it does not run on this machine."""
    return None if spec.is_elsewhere else environment_of(spec).sha256(of_every_package=spec.may_call_anything)


def is_undeclared(spec: ModelSpec) -> bool:
    """Tell whether a model rests on the user's code or a server, yet has neither `depends_on` nor `revision`.

    Nothing then shows when it has changed, so its answers are not cached.
    """
    options = spec.options
    return bool(spec.runs_own_code or options.endpoint or options.llm) and not (options.depends_on or options.revision)


def can_change_unseen(spec: ModelSpec) -> bool:
    """Tell whether the model may answer differently although none of its known files has changed.

    That is so if it is undeclared, or comes from the hub without a pinned commit.
    """
    has_moving_revision = bool(spec.options.hub) and not spec.loader and not spec.pinned_commit
    return is_undeclared(spec) or has_moving_revision


def named_files(spec: ModelSpec) -> list[Path]:
    """Return the loader's file, every file that model.yaml names, and those that an ONNX file rests on."""
    loader = [spec.loader_file] if spec.loader_file else []
    return [*loader, *spec.dependencies, *(files_beside(spec.onnx_file) if spec.onnx_file else ())]


def folder_state(folder: Path, written: Collection[Path] = ()) -> dict[str, str]:
    """Return the hash of each file in a model's folder, or a mark for those that the model itself has written.

    The settings that only say where it runs and for how long are left out.
    """
    options = read_options(folder)
    files = hash_folder_files(folder)
    files.pop(Path(options.requirements or MODEL_FILE).as_posix(), None)
    settings = options.model_dump(mode="json", exclude_defaults=True, exclude={"python", "requirements", "timeout"})
    files[MODEL_FILE] = hash_value(settings)
    return {name: WRITTEN if (folder / name).resolve() in written else files[name] for name in sorted(files)}


def fingerprint(spec: ModelSpec, commit: str | None) -> str:
    """Hash the model's folder, the files that it names, its loader, its options, and its `commit` on the hub.

    Its version name plays no part. A live object counts by its `live_name`.
    """
    return hash_value(
        {
            "folder": hash_path(spec.folder) if spec.folder else None,
            "module": spec.loader_module,
            "function": spec.loader.function if spec.loader else None,
            "dependencies": [hash_path(path) for path in named_files(spec)],
            "options": spec.options.model_dump(mode="json", exclude_defaults=True),
            "commit": commit,
            "live": spec.live_name,
        }
    )
