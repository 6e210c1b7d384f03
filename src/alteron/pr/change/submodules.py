"""A commit's submodules: their files, from the user's own clone or else from where the base says that they live."""

import filecmp
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from posixpath import dirname

from alteron.errors import AlteronError
from alteron.pr.change.git import Commits, export, git
from alteron.storage.cache_folder import cache_folder
from alteron.storage.hashing import hash_value

_GITLINK = "160000"


def export_submodules(commits: Commits, commit: str, folder: Path) -> dict[str, bool]:
    """Write the files of a commit's submodules under `folder`, and tell for the path of each whether it was found."""
    found = {}
    for entry in git(commits.repo, "ls-tree", "-r", "-z", commit).split("\0"):
        if entry.startswith(_GITLINK):
            about, _, path = entry.partition("\t")
            pinned = about.split()[-1]
            home = next((each for each in _clones(commits, path, pinned) if _has(each, pinned)), None)
            found[path] = home is not None and not export(home, pinned, folder / path)[1]
    return found


def files_that_differ(old: Path, new: Path, path: str) -> list[str]:
    """Return the files under a submodule's path that two exported commits do not both have, with the same content."""
    names = {file.relative_to(root).as_posix() for root in (old, new) for file in (root / path).rglob("*")}
    files = sorted(name for name in names if not ((old / name).is_dir() or (new / name).is_dir()))
    _, changed, in_only_one = filecmp.cmpfiles(old, new, files, shallow=False)
    return sorted([*changed, *in_only_one])


def _has(clone: Path, commit: str) -> bool:
    with suppress(AlteronError):
        return git(clone, "cat-file", "-t", commit) == "commit"
    return False


def _clones(commits: Commits, path: str, commit: str) -> Iterator[Path]:
    """Yield the places that may have a submodule's commit: the work tree's, then the cache's, then that fetched."""
    if (commits.repo / path / ".git").exists():
        yield commits.repo / path
    with suppress(AlteronError):
        if address := _address(commits, path):
            clone = cache_folder() / "pr" / "submodules" / hash_value(address)[:20]
            clone.mkdir(parents=True, exist_ok=True)
            git(clone, "init", "--bare", "--quiet")
            yield clone
            git(clone, "fetch", "--quiet", "--depth=1", "--", address, commit, GIT_TERMINAL_PROMPT="0")
            yield clone


def _address(commits: Commits, path: str) -> str | None:
    """Return a submodule's address on the base. One that only the head gives could be anywhere, and is not asked."""
    listed = git(commits.repo, "config", "-z", "--list", "--blob", f"{commits.base}:.gitmodules")
    settings = dict(each.split("\n", 1) for each in listed.split("\0") if "\n" in each)
    whole = git(commits.repo, "rev-parse", "--show-prefix") + path
    name = next((key.removesuffix("path") for key in settings if key.endswith(".path") and settings[key] == whole), "")
    address = settings.get(f"{name}url")
    if address and address.startswith("../"):
        start = git(commits.repo, "remote", "get-url", "origin").rstrip("/")
        while address.startswith("../"):
            start, address = dirname(start), address.removeprefix("../")
        return f"{start}/{address}"
    return address
