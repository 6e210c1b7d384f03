"""Output folders, each described by one JSON document that carries a format version."""

import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import ClassVar, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from alteron.errors import AlteronError
from alteron.storage.hashing import hash_file

FORMAT_VERSION = 1
SCRATCH = ".writing-"


class Document(BaseModel):
    """The JSON file that describes a folder. A later release may add keys, unless it changes the format's version."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    file_name: ClassVar[str]
    remedy: ClassVar[str]
    """The sentence that tells a user how to get the folder anew."""

    def write(self, folder: Path) -> None:
        write_json(folder / self.file_name, {**self.model_dump(mode="json"), "format_version": FORMAT_VERSION})

    @classmethod
    def read(cls, folder: Path) -> Self:
        path = folder / cls.file_name
        if not path.is_file():
            raise AlteronError(f"{folder}: no {cls.file_name} here. Check the path. {cls.remedy}")
        try:
            data = json.loads(path.read_bytes())
            version = data.pop("format_version")
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise AlteronError(f"{path}: the file is cut short or damaged. {cls.remedy}") from error
        if version != FORMAT_VERSION:
            raise AlteronError(
                f"{path}: format version {version}, but this Alteron reads version {FORMAT_VERSION}. Upgrade Alteron."
            )
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            problem = error.errors()[0]
            cause = " ".join([*map(str, problem["loc"]), problem["msg"]])
            raise AlteronError(f"{path}: the file is damaged ({cause}). {cls.remedy}") from error


class Manifest(Document):
    """A document that holds the SHA-256 of every other file in its folder."""

    files: dict[str, str]

    def verify(self, folder: Path, required: Iterable[str]) -> None:
        for name in dict.fromkeys([*required, *self.files]):
            path = folder / name
            if name not in self.files or not path.is_file():
                raise AlteronError(f"{path}: missing from the folder or from {self.file_name}. {self.remedy}")
            if hash_file(path) != self.files[name]:
                raise AlteronError(
                    f"{path}: the file was edited or truncated: its SHA-256 is not the one in {self.file_name}. "
                    f"{self.remedy}"
                )


def write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False) + "\n", "utf-8", newline="\n")


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """Yield a draft that then takes the file's place, so a reader sees the old content or the new, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent, prefix=SCRATCH) as scratch:
        yield Path(scratch, path.name)
        Path(scratch, path.name).replace(path)


def replace_file(path: Path, data: bytes) -> None:
    with drafting(path) as draft:
        draft.write_bytes(data)


def _names(folder: Path) -> list[str]:
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def hash_files(folder: Path) -> dict[str, str]:
    return {name: hash_file(folder / name) for name in _names(folder)}


def refuse_foreign(folder: Path, names: Iterable[str]) -> None:
    """Refuse to overwrite a user's files that happen to have our names."""
    if folder.exists() and not folder.is_dir():
        raise AlteronError(f"{folder}: this is a file, not a folder. Choose another --output-dir.")
    for name in names:
        if (folder / name).exists():
            raise AlteronError(f"{folder / name}: would be overwritten. Move it, or choose another --output-dir.")


@contextmanager
def staging(folder: Path, document: type[Document], first: str = "") -> Iterator[Path]:
    """Yield a scratch folder whose files move into `folder` once all are written. Other files there are kept.

    A manifest moves first, so that a run killed halfway leaves a folder that is known as ours and fails its hashes.
    Any other document moves last, so that it is never there without the rest, and `first` marks the folder as ours.
    """
    refuse_foreign(folder, ())
    folder.mkdir(parents=True, exist_ok=True)
    for left in folder.glob(f"{SCRATCH}*"):  # by a run that was killed
        shutil.rmtree(left, ignore_errors=True)
    with TemporaryDirectory(dir=folder, prefix=SCRATCH) as scratch:
        yield Path(scratch)
        names = [name for name in _names(Path(scratch)) if name != document.file_name]
        outdated: set[str] = set()
        if issubclass(document, Manifest):
            ours = _listed(folder, document, names)
            refuse_foreign(folder, (name for name in names if name not in ours))
            outdated = ours.intersection(_names(folder)).difference(names)
            names.insert(0, document.file_name)
        else:
            names = [*sorted(names, key=lambda name: name != first), document.file_name]
        for name in names:
            (folder / name).parent.mkdir(exist_ok=True)
            Path(scratch, name).replace(folder / name)
        for name in outdated:
            (folder / name).unlink()


def _listed(folder: Path, manifest: type[Manifest], expected: Iterable[str]) -> set[str]:
    """The files that an earlier run wrote here. If its manifest is damaged, they are taken to be the expected ones."""
    try:
        return set(manifest.read(folder).files)
    except AlteronError:
        return set(expected) if (folder / manifest.file_name).exists() else set()
