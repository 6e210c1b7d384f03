"""The models that params.yaml names."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from alteron.config.params import Params
from alteron.config.policy import Policy
from alteron.errors import AlteronError
from alteron.models.identity import fingerprint
from alteron.models.reads import FileStates, file_state
from alteron.models.recognise import from_parts
from alteron.models.spec import ModelSpec
from alteron.run import layout
from alteron.storage.hashing import hash_path, hash_value

ORIGINS = ".copied-from"
"""In a model's folder, says where `alteron init` copied it from. Being hidden, it is no part of the fingerprint."""


@dataclass(frozen=True)
class OtherModels:
    """The models that a run against a stored baseline has at hand, besides the candidate."""

    baseline: ModelSpec | None = None
    siblings: Sequence[ModelSpec] = ()
    needs_baseline: bool = False
    """Whether a baseline that cannot be used is an error. Otherwise the search goes on without it, and says so."""


def is_at_hand(version: str) -> bool:
    """Tell whether a version's folder is here, with all that DVC tracks in it."""
    folder = layout.model(version)
    return folder.is_dir() and all(pointer.with_suffix("").exists() for pointer in folder.rglob("*.dvc"))


def other_models(params: Params) -> OtherModels:
    """Return the specs of the baseline, if it is at hand, and of its siblings. Fail if a sibling is missing."""
    baseline = accepted_model(params, params.baseline) if is_at_hand(params.baseline) else None
    return OtherModels(baseline, sibling_models(params))


def sibling_models(params: Params) -> list[ModelSpec]:
    """Return the specs of the baseline's siblings in models/, which run with its interpreter."""
    return [from_parts(name, layout.model(name)).with_python(params.baseline_python) for name in params.siblings]


def hash_siblings(siblings: Sequence[ModelSpec]) -> str:
    """Hash the siblings' names and files."""
    return hash_value([(spec.version, fingerprint(spec, None)) for spec in siblings])


def hash_settings(policy: Policy, siblings: Sequence[ModelSpec]) -> str:
    """Hash what decides a search's results, besides the corpus and the two versions."""
    return hash_value([policy.model_dump(mode="json"), hash_siblings(siblings)])


def accepted_model(params: Params, version: str) -> ModelSpec:
    """Return the spec of the baseline or a pinned reference in models/. Only the baseline gets `baseline_python`."""
    python = params.baseline_python if version == params.baseline else None
    return from_parts(version, layout.model(version)).with_python(python)


def candidate_model(params: Params) -> ModelSpec:
    """Return the spec of the candidate in models/. Fail if it is a copy whose original has since become different."""
    folder = layout.model(params.candidate)
    spec = from_parts(params.candidate, folder).with_python(params.candidate_python)
    for name, (origin, copied) in _read_origins(folder / ORIGINS).items():
        copy = folder / name
        if Path(origin).exists() and copy.exists() and hash_path(Path(origin)) not in (copied, hash_path(copy)):
            raise AlteronError(
                f"{origin} has changed since it was copied to {copy}, so the gate would judge the old model. Copy it "
                f"to a new folder in models/ and name that as the `candidate`. To keep the old copy, delete "
                f"{folder / ORIGINS}."
            )
    return spec


def require_hidden_files(folder: Path, reads: FileStates) -> None:
    """Fail if a copied model looked for a file in its folder that is missing or differs, where its original has one.

    Hidden files are not copied unasked, so this can happen. A model that is no copy of a whole folder passes.
    """
    if not (whole := _read_origins(folder / ORIGINS).get(".")):
        return
    origin, _ = whole
    for path in (Path(name) for name in reads if Path(name).is_relative_to(folder)):
        original = Path(origin, path.relative_to(folder))
        if original.is_file() and file_state(str(original)) != reads[str(path)]:
            raise AlteronError(
                f"The model reads {path}, which is not the same as {original}, so the gate would judge another model. "
                f"Copy that file, unless it is a secret. To keep the copy as it is, delete {folder / ORIGINS}."
            )


def describe_origins(origins: Mapping[Path, Path]) -> bytes:
    """Return the content of ORIGINS: JSON that maps each copied path in the folder to its origin's path and hash."""
    records = {
        name.as_posix(): [Path(os.path.relpath(path)).as_posix(), hash_path(path)] for name, path in origins.items()
    }
    return json.dumps(records).encode() + b"\n"


def _read_origins(path: Path) -> dict[str, tuple[str, str]]:
    """Return each copied path's origin, and the hash that the origin had when it was copied."""
    try:
        records = json.loads(path.read_bytes()) if path.exists() else {}
        return {name: (origin, copied_hash) for name, (origin, copied_hash) in records.items()}
    except (AttributeError, TypeError, ValueError) as error:
        raise AlteronError(f"{path}: the file is damaged. Restore it from git, or delete it.") from error
