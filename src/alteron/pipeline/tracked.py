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
    """Run DVC so that its stages use this environment, whether or not it is activated."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ.get('PATH', '')}"
    command = [sys.executable, "-m", "dvc", *args]
    return subprocess.run(
        command, env=os.environ | {"PATH": path}, stdout=subprocess.PIPE if capture else None, text=True
    )


def locked_stages() -> dict[str, list[Path]]:
    """Each stage that has run before, with its outputs. DVC has checked the file, so the quick parser will do."""
    stages = yaml.load(_LOCK.read_bytes(), yaml.CSafeLoader)["stages"] if _LOCK.exists() else {}
    return {name: [Path(out["path"]) for out in stage.get("outs", ())] for name, stage in stages.items()}


def trackers(folder: Path) -> list[str]:
    """The .dvc files and stages that track the folder, a part of it, or a folder above it."""
    pointers = [place.with_name(f"{place.name}.dvc") for place in (folder, *folder.parents[:-1])]
    stages = [
        name
        for name, outs in locked_stages().items()
        if any(out.is_relative_to(folder) or folder.is_relative_to(out) for out in outs)
    ]
    return [*(str(path) for path in (*pointers, *folder.rglob("*.dvc")) if path.is_file()), *stages]


def require_current(folder: Path) -> None:
    """`dvc repro --allow-missing` leaves old files in place when their successors are not in the cache."""
    if folder.exists() and (targets := trackers(folder)):
        status = json.loads(dvc("status", "--json", *targets, capture=True).stdout or "{}")
        changes = (change for found in status.values() for change in found if isinstance(change, dict))
        stale = [out for change in changes for out in change.get("changed outs", ()) if Path(out).exists()]
        if stale:
            raise AlteronError(
                f"{listing(stale)}: not the version that DVC has on record. "
                f"Get that with `dvc pull {' '.join(stale)}`, or record what is here with `dvc commit`."
            )
