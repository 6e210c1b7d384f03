"""A folder with a subfolder for each class, and a text file for each example."""

from pathlib import Path

from alteron.console import say
from alteron.errors import AlteronError, listing
from alteron.sources.rows import MAX_LINE, RawTable, check_count, check_length, far_too_long
from alteron.sources.text import read_lines, refuse_lfs_pointer, within_limit

_LITTER = ("thumbs.db", "desktop.ini", "__macosx")


def listed_paths(folder: Path) -> list[Path]:
    """Return a folder's files and subfolders, sorted by name, without those that `is_listed` leaves out."""
    try:
        return sorted(filter(is_listed, folder.iterdir()), key=lambda path: path.name)
    except OSError as error:
        raise AlteronError(f"{folder}: cannot be read ({error.strerror}). Check the path.") from error


def is_listed(path: Path) -> bool:
    """Tell whether a path may be data: it is not hidden, a .md note, a .dvc file, or litter such as Thumbs.db."""
    litter = path.name.startswith((".", "~$")) or path.name.lower() in _LITTER
    return not litter and path.suffix.lower() not in (".dvc", ".md")


def is_example(path: Path) -> bool:
    """Tell whether a path can be one example in a class's folder: a file that ends in .txt or has no suffix."""
    return path.suffix.lower() in (".txt", "") and path.is_file()


def holds_classes(folder: Path) -> bool:
    """Tell whether a folder has a subfolder for each class: two or more, which hold nothing but text files.

    Subfolders of one .txt file each, as in films/eval.txt and books/eval.txt, are taken to hold tables instead.
    """
    classes = [listed_paths(path) for path in listed_paths(folder) if path.is_dir()]
    return len(classes) > 1 and max(map(len, classes)) > 1 and all(all(map(is_example, each)) for each in classes)


def read_folder(folder: Path, encoding: str | None) -> RawTable:
    """Return a table with the id, text and label of each file in a folder's subfolders, whose names are the labels.

    Fails if a subfolder holds anything but text files and notes, and warns of files that are left out.
    """
    classes = [path for path in listed_paths(folder) if path.is_dir()]
    if not classes:
        raise AlteronError(f"{folder}: no subfolders. Give a file, or a folder with a subfolder for each class.")
    files = [path for each in classes for path in listed_paths(each)]
    check_count(folder, len(files))
    if other := next((path for path in files if not is_example(path)), None):
        fix = f"Give the folder just above the classes, such as {other.parent}" if other.is_dir() else "Move it out"
        raise AlteronError(f"{other}: not a .txt file, as each example in a class's folder must be. {fix}.")
    if loose := [path.name for path in listed_paths(folder) if not path.is_dir()]:
        say(f"{folder}: in no class's folder, so not among its examples: {listing(loose, most=5)}.", "yellow")
    if notes := [f"{each.name}/{path.name}" for each in classes for path in sorted(each.glob("*.md"))]:
        say(f"{folder}: taken for notes, since they are not .txt files: {listing(notes, most=5)}.", "yellow")
    rows = []
    for number, path in enumerate(files, 1):
        text = "".join(within_limit(read_lines(path, encoding)))
        if len(text) > MAX_LINE:
            raise far_too_long(str(path), "a text")
        refuse_lfs_pointer(path, text)
        text = text.removesuffix("\n")
        check_length(str(path), len(text))
        rows.append((number, [f"{path.parent.name}/{path.name}", text, path.parent.name]))
    return RawTable(folder, ["id", "text", "label"], rows, "file", "fixed")
