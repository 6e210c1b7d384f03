"""Which Python runs a change: the one that the project asks for, or else one of the commit's time."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Collection
from contextlib import suppress
from datetime import date
from pathlib import Path

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.version import Version
from uv import find_uv_bin

from alteron.pr.change.tree import Tree
from alteron.pr.failure import SetupError

OLDEST = 3, 9
"""The oldest Python that the agent runs on."""

_ASKS = re.compile(r"\bversion_info\b|\bPY_?3_?\d")


def supported_from(version: Version) -> date:
    """Return the day by which libraries had wheels for a Python. 3.N came out in October of the year 2011 + N."""
    return date(2012 + version.minor, 4, 1)


def choose_python(trees: Collection[Tree], day: date, changed: Collection[str] = ()) -> tuple[Path, Version]:
    """Return an installed Python that both commits allow, with its version, or fail with how to get one.

    That of the last commit's `.python-version` comes first. Then come those that libraries supported on `day`:
    Alteron's own, unless a `changed` file asks which Python runs it, and the newest. Failing that, it is the oldest.
    """
    allowed = SpecifierSet(",".join([">={}.{}".format(*OLDEST), *filter(None, map(_required, trees))]))
    pinned = re.match(r"\s*3\.(\d+)", [*trees][-1].text(".python-version"))
    # New code is more often for a later Python than for an earlier one.
    asks = any(_ASKS.search(tree.text(path)) for tree in trees for path in changed if path.endswith(".py"))

    def rank(python: tuple[Path, Version]) -> tuple[bool, bool, int]:
        minor, is_own = python[1].minor, python == own and not asks
        wait = (supported_from(python[1]) - day).days
        is_off = minor != int(pinned[1]) if pinned else wait > 0
        return is_off, is_off or not is_own, abs(minor - int(pinned[1]) if pinned else wait)

    own = Path(sys.executable).resolve(), Version(".".join(map(str, sys.version_info[:3])))
    if own[1] in allowed and not any(rank(own)[:2]):
        return own
    fitting = [each for each in (own, *_installed()) if each[1] in allowed]
    if not fitting:
        raise SetupError(
            f"No Python {allowed} is installed, as the project and Alteron need. Get one with `uv python install`, or "
            "give --python an environment."
        )
    return min(fitting, key=rank)


def _required(tree: Tree) -> str:
    """Return the versions of Python that a commit allows, or nothing if it does not say so in a standard form."""
    poetry = tree.pyproject.get("tool", {}).get("poetry", {}).get("dependencies", {}).get("python", "")
    in_setup = re.search(
        r"""python_requires *= *['"]?([<>=!~][^'"\n]*)""", tree.text("setup.cfg") + tree.text("setup.py")
    )
    stated = tree.pyproject.get("project", {}).get("requires-python") or (in_setup[1] if in_setup else poetry)
    with suppress(InvalidSpecifier):
        return str(SpecifierSet(str(stated).replace("^", ">=")))
    return ""


def _installed() -> list[tuple[Path, Version]]:
    """Return each CPython that uv finds, or that pyenv has, with its version."""
    of_pyenv = sorted(Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv").glob("versions/*/bin"))
    variables = os.environ | {"PATH": os.pathsep.join([*map(str, of_pyenv), os.environ.get("PATH", os.defpath)])}
    command = [find_uv_bin(), "python", "list", "cpython", "--only-installed", "--no-config", "--output-format=json"]
    listed = subprocess.run(command, env=variables, capture_output=True, cwd="/").stdout
    return [(Path(each["path"]).resolve(), Version(each["version"])) for each in json.loads(listed or "[]")]
