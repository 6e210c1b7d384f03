"""Output folders, each described by one JSON document that carries a format version."""

import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import ClassVar, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from alteron.errors import AlteronError
from alteron.storage.hashing import hash_file

FORMAT_VERSION = 1


class Document(BaseModel):
    """The JSON file that describes a folder. A later release may add keys, unless it changes the format's version."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    file_name: ClassVar[str]
    remedy: ClassVar[str]
    """The sentence that tells a user how to get the folder anew."""

    files: dict[str, str] = Field(default_factory=dict)
    """The SHA-256 of each file that was written with the document. Stored reports may have none."""

    def write(self, folder: Path) -> None:
        """Write the document into `folder` as JSON, under its `file_name` and with the format's version."""
        data = self.model_dump(mode="json")
        if not isinstance(self, Manifest):  # a report opens with its verdict, not with hashes
            data["files"] = data.pop("files")
        write_json(folder / self.file_name, {**data, "format_version": FORMAT_VERSION})

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Return the folder's document. A subclass adds its checks of whether the document still holds."""
        return cls.parse(folder)

    @classmethod
    def parse(cls, folder: Path) -> Self:
        """Return the folder's document as it was written, however stale.

        Fails if it is missing or damaged, or has another format version.
        """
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
    """The document of a folder that is read only if every file has its recorded hash."""

    files: dict[str, str]

    def verify(self, folder: Path, required: Iterable[str]) -> None:
        """Fail unless each file in `required` is listed, and each listed file is in `folder` with its hash."""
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
    """Write a value as indented UTF-8 JSON with a final line feed. NaN is refused, and the write is not atomic."""
    path.write_text(json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False) + "\n", "utf-8", newline="\n")


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """Yield a temporary path to write, which replaces `path` when the block ends without an error.

    A reader sees the old content or the new, never a part. Missing folders are made, and permissions are kept.
    """
    path = path.resolve()  # a link stays a link
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent, prefix=".alteron-draft-") as scratch:
        draft = Path(scratch, path.name)
        yield draft
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)


def replace_file(path: Path, data: bytes) -> None:
    """Write `data` to `path` atomically, making any missing folders."""
    with drafting(path) as draft:
        draft.write_bytes(data)


def hash_files(folder: Path) -> dict[str, str]:
    """Return the SHA-256 of every file under a folder, hidden ones too, by its relative name and in sorted order."""
    names = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    return {name: hash_file(folder / name) for name in names}
