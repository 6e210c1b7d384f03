"""What `alteron init` is going to write. Every conflict is raised while planning, before anything changes."""

import filecmp
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from alteron.errors import AlteronError
from alteron.storage.folders import drafting


@dataclass
class Plan:
    """The files that `alteron init` is going to write, and the notes that it will print afterwards."""

    files: dict[Path, bytes | Path] = field(default_factory=dict)
    """The content of each file that changes, or the file to copy it from."""
    notes: list[str] = field(default_factory=list)

    def create(self, path: Path, content: bytes | Path) -> None:
        """Plan a new file, from its content or a file to copy. Fail if the path is taken by anything else.

        A file that is there with the same content is left alone.
        """
        if path in self.files:
            raise AlteronError(f"Two files would both be copied to {path}. Rename one, or give it once.")
        for parent in path.parents:
            if (parent.exists() or parent.is_symlink()) and not parent.is_dir():
                raise AlteronError(f"{parent}: the pipeline needs a folder here. Move this file away.")
        if not (path.exists() or path.is_symlink()):
            self.files[path] = content
        elif not (path.is_file() and _holds(path, content)):
            wanted = f"is not the same as {content}" if isinstance(content, Path) else "has other content"
            raise AlteronError(f"{path}: exists already and {wanted}. Nothing is overwritten, so move it away.")

    def extend(self, path: Path, content: bytes) -> None:
        """Plan to replace a file with `content`, which keeps all that it holds. An unchanged file is left alone."""
        if content != current_content(path):
            self.files[path] = content

    def write(self) -> None:
        """Write or copy every planned file, making folders as needed."""
        for path, content in self.files.items():
            with drafting(path) as draft:
                if isinstance(content, Path):
                    shutil.copyfile(content, draft)
                else:
                    draft.write_bytes(content)


def _holds(path: Path, content: bytes | Path) -> bool:
    return filecmp.cmp(path, content, shallow=False) if isinstance(content, Path) else path.read_bytes() == content


def current_content(path: Path) -> bytes:
    """Return a file's bytes, which are empty if it does not exist."""
    return path.read_bytes() if path.exists() else b""


def files_in(folder: Path) -> list[Path]:
    """Return the files at any depth of a model's or a data set's folder, sorted, without bytecode or hidden files."""
    files = []
    for path in sorted(folder.iterdir()):
        if not (path.name.startswith(".") or path.name == "__pycache__"):
            files += files_in(path) if path.is_dir() else [path]
    return files
