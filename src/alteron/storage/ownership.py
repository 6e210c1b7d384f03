"""Whether a file is Alteron's, and so may be replaced. Every command that writes where a user says asks here.

In an output folder, a file is Alteron's if it still has the hash that the folder's document records. A file that stands
alone is Alteron's if its writer recognises the content.
"""

import os
from collections.abc import Callable, Iterable, Mapping
from itertools import count
from pathlib import Path
from typing import TypeVar

from alteron.console import say
from alteron.errors import AlteronError, listing
from alteron.storage.folders import Document
from alteron.storage.hashing import hash_file

D = TypeVar("D", bound=Document)


def own_document(folder: Path, kind: type[D]) -> D | None:
    """Return the folder's document, or None if there is none or the file of that name is something else."""
    try:
        return kind.parse(folder)
    except AlteronError:
        return None


def unchanged_files(folder: Path, hashes: Mapping[str, str]) -> list[str]:
    """Return the names of the files that have the given hashes. A name that leads out of the folder does not count."""
    inside = (name for name in hashes if not Path(name).anchor and ".." not in Path(name).parts)
    return [name for name in inside if (folder / name).is_file() and hash_file(folder / name) == hashes[name]]


def _own_files(folder: Path, kind: type[Document]) -> list[str]:
    """Return the names of the files that are as an earlier run left them. The document, their proof, comes last."""
    document = own_document(folder, kind)
    return [*unchanged_files(folder, document.files), kind.file_name] if document else []


def remove_own(folder: Path, kind: type[Document]) -> None:
    """Delete the folder's document, and the files that still have the hashes that it records. Others are kept.

    The caller holds the folder's lock.
    """
    for name in _own_files(folder, kind):
        (folder / name).unlink()


def clear_output(folder: Path, kind: type[Document], names: Iterable[str]) -> None:
    """Take an earlier run's output out of a folder, without losing anything that a user wrote or edited.

    Files with their recorded hashes are deleted. If the document has no hashes, it and the files in `names` are moved
    into a subfolder instead. The caller holds the folder's lock.
    """
    set_aside_unhashed(folder, kind, names)
    remove_own(folder, kind)


def set_aside_unhashed(folder: Path, kind: type[Document], names: Iterable[str]) -> None:
    """If the folder's document has no hashes, move it and the files of these names into a new subfolder.

    Stored reports can be like that. Any of their files may have been edited, so none is deleted.
    """
    document = own_document(folder, kind)
    if document is None or document.files:
        return
    choices = (folder / f"earlier-{number}" for number in count(1))
    aside = next(path for path in choices if not os.path.lexists(path))
    others = [name for name in names if name != kind.file_name and (folder / name).is_file()]
    for name in *others, kind.file_name:
        (aside / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).rename(aside / name)
    say(
        f"{folder / kind.file_name} did not show whether its files had been edited, so they were moved to {aside}. "
        "Delete that folder if it holds nothing of yours.",
        "yellow",
    )


def require_own(path: Path, is_own: Callable[[Path], bool], what: str) -> None:
    """Fail if anything is at `path` other than a plain file that `is_own` recognises. `what` names such a file."""
    if os.path.lexists(path) and (path.is_symlink() or not path.is_file() or not is_own(path)):
        raise AlteronError(f"{path}: would be overwritten, and is not {what}. Move or delete it, or write elsewhere.")


def require_free(folder: Path, kind: type[Document], names: Iterable[str]) -> None:
    """Fail if writing a document and these files would replace anything that is not Alteron's."""
    own = _own_files(folder, kind)
    refuse_foreign(folder, [name for name in (*names, kind.file_name) if name not in own])


def refuse_foreign(folder: Path, names: Iterable[str]) -> None:
    """Fail if anything in `folder` has one of these names, even a broken link, or a file has its subfolder's name."""
    taken = set()
    for name in names:
        path = folder / name
        if os.path.lexists(path):
            taken.add(str(path))
        elif path.parent != folder and os.path.lexists(path.parent) and not path.parent.is_dir():
            taken.add(str(path.parent))
    if taken:
        raise AlteronError(
            f"{listing(sorted(taken))}: would be overwritten, and Alteron did not write this, or it has changed since. "
            "Move or delete it, or write to another folder."
        )
