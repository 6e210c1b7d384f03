"""Asking DVC whether tracked files in the workspace are the ones that it has on record."""

import json
import os
import subprocess
import sys
from pathlib import Path

import yaml

from alteron.errors import AlteronError, listing

_LOCK = Path("dvc.lock")


def dvc(*args: str, capture: bool = False) -> subprocess.CompletedProcess[str]:
    """Run a DVC command and return the finished process, whatever its exit status. `capture` keeps its output.

    Its stages use this Python environment, whether or not that is activated.
    """
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ.get('PATH', '')}"
    command = [sys.executable, "-m", "dvc", *args]
    return subprocess.run(
        command, env=os.environ | {"PATH": path}, stdout=subprocess.PIPE if capture else None, text=True
    )


def locked_stages() -> dict[str, list[Path]]:
    """Return the outputs of each stage that dvc.lock records as having run, by the stage's name."""
    # DVC has checked the file, so the quick parser will do.
    stages = yaml.load(_LOCK.read_bytes(), yaml.CSafeLoader)["stages"] if _LOCK.exists() else {}
    return {name: [Path(out["path"]) for out in stage.get("outs", ())] for name, stage in stages.items()}


def overlap(one: Path, other: Path) -> bool:
    """Tell whether two paths are the same, or one lies inside the other."""
    return one.is_relative_to(other) or other.is_relative_to(one)


def trackers(folder: Path) -> list[str]:
    """Return the .dvc files and the stages that track the folder, a part of it, or a folder above it."""
    pointers = [place.with_name(f"{place.name}.dvc") for place in (folder, *folder.parents[:-1])]
    stages = [name for name, outs in locked_stages().items() if any(overlap(out, folder) for out in outs)]
    return [*(str(path) for path in (*pointers, *folder.rglob("*.dvc")) if path.is_file()), *stages]


def require_current(folder: Path) -> None:
    """Fail if DVC tracks something in the folder, and what is on the disk is not the version on record.

    `dvc repro --allow-missing` leaves old files in place when their successors are not in the cache.
    """
    if folder.exists() and (targets := trackers(folder)):
        status = json.loads(dvc("status", "--json", *targets, capture=True).stdout or "{}")
        changes = (change for of_target in status.values() for change in of_target if isinstance(change, dict))
        stale = [out for change in changes for out in change.get("changed outs", ()) if Path(out).exists()]
        if stale:
            raise AlteronError(
                f"{listing(stale)}: not the version that DVC has on record. "
                f"Get that with `dvc pull {' '.join(stale)}`, or record what is here with `dvc commit`."
            )
