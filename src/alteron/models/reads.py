"""The files that a model was seen to read, beyond those that its fingerprint covers."""

import os
import stat
from collections.abc import Mapping
from pathlib import Path
from uuid import uuid4

from alteron.models.identity import named_files
from alteron.models.provenance import ABSENT
from alteron.models.spec import ModelSpec
from alteron.models.worker.protocol import Access
from alteron.models.worker.watch import signature
from alteron.storage.hashing import hash_file, hash_value, is_hidden

_LINK = "link "
_OF_TOOLS = (".git", ".dvc", ".DS_Store", ".copied-from")  # hidden files that are no part of a model

FileStates = dict[str, str]
"""The result of `file_state` for each path. Paths start at the working directory, so that they hold in a clone."""


def file_state(path: str) -> str:
    """Return a string that changes when a path does: the hash of a file's content, or of a folder's visible names.

    A link to a folder counts by its target's path. Otherwise it is ABSENT or "unreadable".
    """
    place = Path(path)
    try:
        if place.is_dir() and place.is_symlink():
            return f"{_LINK}{hash_value(str(place.readlink()))}"
        if place.is_dir():
            return hash_value(sorted(each.name for each in place.iterdir() if not is_hidden(each.name)))
        return hash_file(place) if place.is_file() else ABSENT
    except OSError:
        return "unreadable"


def changed_files(recorded: Mapping[str, str]) -> FileStates:
    """Return the present state of each file that is not as recorded."""
    return {path: now for path, state in recorded.items() if (now := file_state(path)) != state}


def files_read(spec: ModelSpec, accesses: Mapping[str, Access]) -> FileStates:
    """Return the state of each path that the model read or looked for, and that its fingerprint does not cover.

    The hidden files in its folder always count. What it only wrote does not, nor does a missing file outside the
    working directory and the folders of the model and its loader.
    """
    covered = _covered(spec)
    homes = [Path.cwd(), spec.root.resolve()]
    if spec.loader_file:
        homes.append(spec.loader_file.resolve().parent)
    dotted = spec.folder.glob(".*") if spec.folder else ()
    hidden = [path for path in dotted if path.is_file() and not path.name.startswith(_OF_TOOLS)]
    states = {os.path.relpath(path): file_state(str(path)) for path in hidden}
    created = {Path(path) for path, access in accesses.items() if access.written and access.signature is None}
    for path, access in accesses.items():
        name = os.path.relpath(path)
        if (access.written and not access.opened) or not created.isdisjoint(Path(path).parents):
            states.pop(name, None)
            continue
        state = None if _is_among(Path(path), covered) else _state_as_read(path, access)
        # Libraries look for settings all over a machine, and their absence there says nothing about the model.
        if state and (Path(path).exists() or any(map(Path(path).is_relative_to, homes))):
            states[name] = state
    return dict(sorted(states.items()))


def wrote_into_itself(spec: ModelSpec, accesses: Mapping[str, Access]) -> bool:
    """Tell whether the model changed any of the files that its fingerprint covers."""
    covered = _covered(spec)
    return any(access.written and _is_among(Path(path), covered) for path, access in accesses.items())


def _state_as_read(path: str, access: Access) -> str | None:
    """Return the state in which the model found a path, or None if the path does not count."""
    if access.signature and access.signature[0] not in (stat.S_IFREG, stat.S_IFDIR):
        return None
    state = file_state(path)
    if access.written or state.startswith(_LINK) or signature(path) == access.signature:
        return state
    # What was only looked at and has changed is, as a rule, a file that a library keeps for itself.
    return f"changed while in use {uuid4().hex}" if access.opened else None


def _covered(spec: ModelSpec) -> set[Path]:
    """Return the paths that the fingerprint covers, each with and without its links resolved."""
    paths = [*filter(None, [spec.folder]), *named_files(spec)]
    return {form for path in paths for form in (path.resolve(), Path(os.path.normpath(path.absolute())))}


def _is_among(path: Path, covered: set[Path]) -> bool:
    """Tell whether a path is one of `covered`, or lies in one under no hidden name."""
    inside = (path.relative_to(each) for each in covered if path.is_relative_to(each))
    return any(not any(map(is_hidden, rest.parts)) for rest in inside)
