"""The git repository and the DVC project around the working directory."""

import logging
import os
import re
import shutil
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from alteron.errors import AlteronError
from alteron.pipeline.init.plan import files_in
from alteron.pipeline.tracked import overlap
from alteron.run import layout

_OPTED_OUT = ("analytics", "check_update")
_LARGE = 5 * 2**20  # bytes; a model or a data set of this size goes to DVC, not git


@dataclass(frozen=True)
class DvcStage:
    """A stage or a .dvc file: the file that defines it, and the full paths of what it reads and writes."""

    file: Path
    dependencies: Sequence[Path]
    outputs: Sequence[Path]


@dataclass(frozen=True)
class Repository:
    """The git repository and DVC project around the working directory, with the paths that DVC knows of.

    Paths start at the working directory. A root is None where there is no such repository yet.
    """

    git_root: Path | None
    dvc_root: Path | None
    outputs: Mapping[Path, str]
    """The outputs of DVC's stages, each with its stage's name."""
    added: Sequence[Path]
    """What .dvc files track."""
    dependencies: Mapping[Path, str]
    """The dependencies of DVC's stages, each with its stage's name."""
    stages: Sequence[DvcStage] = ()

    @property
    def root(self) -> Path:
        """Return the git repository's root, which is the working directory if there is no repository yet."""
        return self.git_root or Path()

    @classmethod
    def discover(cls) -> Self:
        """Return what git and DVC have around the working directory. Fail if git is missing or cannot use it."""
        if not shutil.which("git"):
            raise AlteronError("git is not on PATH. Install it, or use `alteron check`, which needs no repository.")
        answer = _git("rev-parse", "--show-cdup")
        if answer.returncode and "not a git repository" not in answer.stderr:
            raise AlteronError(f"git cannot use this folder: {answer.stderr.strip()}")
        git_root = None if answer.returncode else Path(answer.stdout.strip())
        places = [git_root, *git_root.parents] if git_root else [Path()]
        dvc_root = next((place for place in reversed(places) if (place / ".dvc").is_dir()), None)
        if not (dvc_root or layout.PIPELINE.exists()):
            return cls(git_root, None, {}, [], {})
        from dvc.repo import Repo

        with _dvc_errors(), Repo(str(dvc_root or Path.cwd()), uninitialized=not dvc_root) as repo:
            outs = {Path(os.path.relpath(out.fs_path)): out.stage for out in repo.index.outs if out.is_in_repo}
            written = {path: stage.addressing for path, stage in outs.items() if stage.cmd}
            deps = (dep for dep in repo.index.deps if dep.stage.cmd and dep.is_in_repo)
            read = {Path(os.path.relpath(dep.fs_path)): dep.stage.addressing for dep in deps}
            stages = [DvcStage(Path(each.path), _paths(each.deps), _paths(each.outs)) for each in repo.index.stages]
        return cls(git_root, dvc_root, written, [path for path in outs if path not in written], read, stages)

    def stage_writing(self, path: Path) -> str | None:
        """Return the name of the stage that writes the path, a part of it, or a folder above it. None if none does."""
        return next((stage for out, stage in self.outputs.items() if overlap(out, path)), None)

    def in_dvc(self, path: Path) -> bool:
        """Tell whether a stage's output or a .dvc file covers the path, a part of it, or a folder above it."""
        return any(overlap(out, path) for out in (*self.outputs, *self.added))

    def set_up(self) -> None:
        """Run `git init` and `dvc init` where needed, and turn DVC's analytics and update check off unless set."""
        from dvc.repo import Repo

        if not self.git_root and (done := _git("init", "--quiet")).returncode:
            raise AlteronError(f"git init failed: {done.stderr.strip()}")
        with _dvc_errors():
            subdir = self.git_root not in (None, Path())
            with Repo(str(self.dvc_root)) if self.dvc_root else Repo.init(subdir=subdir) as repo:
                if unset := [key for key in _OPTED_OUT if key not in repo.config.read("repo").get("core", {})]:
                    with repo.config.edit("repo") as config:
                        config["core"].update(dict.fromkeys(unset, False))


def belongs_in_dvc(path: Path, repository: Repository, at_any_size: bool = False) -> bool:
    """Tell whether a model or a data set is large, is tracked by neither git nor DVC, and can be added to DVC."""
    if not path.exists() or path.is_symlink() or repository.in_dvc(path) or in_git(path):
        return False
    size = sum(file.stat().st_size for file in (files_in(path) if path.is_dir() else [path]))
    is_wanted = at_any_size or size >= _LARGE
    return is_wanted and not ignored_by_git([path.with_name(f"{path.name}.dvc")])  # DVC would refuse that


def track_with_dvc(paths: Sequence[Path]) -> None:
    """Run `dvc add` on the paths."""
    from dvc.repo import Repo

    with _dvc_errors(), Repo() as repo:
        repo.add([str(path) for path in paths])


def in_git(path: Path) -> bool:
    """Tell whether git tracks the file, or any file in the folder."""
    return bool(_git("ls-files", "--", str(path)).stdout)


def links_in_git() -> list[Path]:
    """Return the symbolic links under the working directory that git tracks, or does not ignore."""
    names = _git("ls-files", "-z", "--cached", "--others", "--exclude-standard").stdout.split("\0")
    return [Path(name) for name in names if Path(name).is_symlink()]


def origin_host() -> str:
    """Return the host name of the remote `origin` in lower case, which is empty for a local one or none."""
    found = re.match(r"(?:[\w+]+://)?(?:[^/]*@)?([\w.-]+)[:/]", url := _git("remote", "get-url", "origin").stdout)
    return found[1].lower() if found and ":" in url else ""


def ignored_by_git(paths: Sequence[Path]) -> list[Path]:
    """Return those of the paths that git's ignore rules exclude."""
    names = _git("check-ignore", "--stdin", "-z", stdin="\0".join(map(str, paths))).stdout
    return [Path(name) for name in names.split("\0") if name]


def _paths(entries: Sequence[Any]) -> list[Path]:
    """Return the paths of those of a DVC stage's dependencies or outputs that are on this machine."""
    return [Path(entry.fs_path) for entry in entries if entry.protocol == "local"]


def _git(*args: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
    environment = os.environ | {"LC_ALL": "C"}  # one of its messages is read
    return subprocess.run(["git", *args], input=stdin, capture_output=True, text=True, env=environment)


@contextmanager
def _dvc_errors() -> Iterator[None]:
    """Silence DVC's log, and raise its errors as ours. Its advice on what to commit would come too early."""
    from dvc.exceptions import DvcException

    logger = logging.getLogger("dvc")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        yield
    except DvcException as error:
        raise AlteronError(f"DVC: {error}") from error
    finally:
        logger.setLevel(level)
