"""What `alteron init` is going to write. Every conflict is raised while planning, before anything changes."""

import filecmp
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from alteron.errors import AlteronError
from alteron.storage.folders import drafting


@dataclass
class Plan:
    files: dict[Path, bytes | Path] = field(default_factory=dict)
    """The content of each file that changes, or the file to copy it from."""
    notes: list[str] = field(default_factory=list)

    def create(self, path: Path, content: bytes | Path) -> None:
        """A file that is there with the same content is left alone."""
        if path in self.files:
            raise AlteronError(f"Two files would both be copied to {path}. Rename one, or give it once.")
        for parent in (
            parent for parent in path.parents if (parent.exists() or parent.is_symlink()) and not parent.is_dir()
        ):
            raise AlteronError(f"{parent}: the pipeline needs a folder here. Move this file away.")
        if not (path.exists() or path.is_symlink()):
            self.files[path] = content
        elif not (path.is_file() and _holds(path, content)):
            wanted = f"is not the same as {content}" if isinstance(content, Path) else "has other content"
            raise AlteronError(f"{path}: exists already and {wanted}. Nothing is overwritten, so move it away.")

    def extend(self, path: Path, content: bytes) -> None:
        """`content` holds all that the file holds now."""
        if content != existing(path):
            self.files[path] = content

    def write(self) -> None:
        for path, content in self.files.items():
            with drafting(path) as draft:
                if isinstance(content, Path):
                    shutil.copyfile(content, draft)
                else:
                    draft.write_bytes(content)


def _holds(path: Path, content: bytes | Path) -> bool:
    return filecmp.cmp(path, content, shallow=False) if isinstance(content, Path) else path.read_bytes() == content


def existing(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""


def files_in(folder: Path) -> list[Path]:
    """Those that count as part of a model or a data set: bytecode and hidden files do not."""
    found = []
    for path in sorted(folder.iterdir()):
        if not (path.name.startswith(".") or path.name == "__pycache__"):
            found += files_in(path) if path.is_dir() else [path]
    return found
