"""An interpreter with a commit's dependencies, made by uv and cached by what they are."""

import os
import shutil
import sys
from dataclasses import replace
from email import message_from_bytes
from pathlib import Path
from zipfile import ZipFile

from filelock import FileLock
from uv import find_uv_bin

from alteron.console import say
from alteron.errors import AlteronError, listing
from alteron.pr.change.tree import Tree
from alteron.pr.execute.requirements import Requirements, is_buildable, read_requirements
from alteron.pr.execute.sandbox import Sandbox
from alteron.storage.cache_folder import cache_folder
from alteron.storage.hashing import hash_value

_PATIENCE = 1800  # seconds for a build or an install
_KEPT_WHEELS = 100
_FOR_THE_INDEX = "UV_", "SSL_CERT_", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"
# The files have no git history from which a build could work out a version.
_VERSIONS = "SETUPTOOLS_SCM_PRETEND_VERSION", "PDM_BUILD_SCM_VERSION", "PBR_VERSION", "POETRY_DYNAMIC_VERSIONING_BYPASS"


class SetupError(AlteronError):
    """Never a finding: nothing has been learned about the change."""


class Installer:
    """Building runs the project's code, so it is sandboxed too. It has the network, and the index's settings."""

    def __init__(self, sandbox: Sandbox) -> None:
        self.notes: list[str] = []
        self._cache, self._uv = cache_folder().resolve() / "pr", Path(find_uv_bin())
        self._python = Path(sys.executable).resolve()
        (self._cache / "wheels").mkdir(parents=True, exist_ok=True)
        index = {name: value for name, value in os.environ.items() if name.upper().startswith(_FOR_THE_INDEX)}
        ours = {"UV_CACHE_DIR": str(self._cache / "uv"), "UV_PYTHON_DOWNLOADS": "never", "NO_COLOR": "1"}
        named = [Path(value) for value in index.values() if value.startswith("/")]
        self._sandbox = replace(
            sandbox,
            readable=(self._uv, self._python.parent.parent, Path("/etc/resolv.conf").resolve(), *named),
            writable=(self._cache,),
            variables=index | ours | dict.fromkeys(_VERSIONS, "999"),
            network=True,
        )

    def prepare(self, tree: Tree, side: str) -> tuple[Path, Requirements]:
        """The interpreter. The project itself is not installed in it, but its files gain what a build adds."""
        with FileLock(self._cache / "lock"):
            needs = read_requirements(tree, _unpack(self._wheel(tree, side), tree) if is_buildable(tree) else [])
            folder = self._cache / "environments" / hash_value([str(self._python), sys.version, repr(needs)])[:20]
            if not (folder / "ready").exists():
                self._install(needs, folder, side)
        return folder / "bin" / "python", needs

    def _uv_run(self, what: str, *arguments: object) -> None:
        status, said = self._sandbox.run([self._uv, *arguments], self._sandbox.home, _PATIENCE)
        if status != 0:
            cause = " ".join(said.partition("hint:")[0].replace(str(self._sandbox.home), "").split())[-600:]
            cause = cause.rstrip(".") + "." if status else f"no end within {_PATIENCE} s."
            raise SetupError(f"{what} failed: {cause} Correct that, or give --python an environment that works.")

    def _wheel(self, tree: Tree, side: str) -> Path:
        kept = self._cache / "wheels" / f"{tree.identity}-{sys.implementation.cache_tag}.whl"
        if not kept.exists():
            say(f"Building the {side}.", "dim")
            copy = shutil.copytree(tree.root, self._sandbox.home / side, symlinks=True)
            built = self._sandbox.home / f"{side}-wheel"
            self._uv_run(f"Building the {side}", "build", "--wheel", "-p", self._python, "-o", built, copy)
            Path(shutil.move(next(built.glob("*.whl")), kept.with_suffix(".part"))).replace(kept)
        kept.touch()
        for old in sorted(kept.parent.iterdir(), key=lambda path: path.stat().st_mtime)[:-_KEPT_WHEELS]:
            old.unlink()
        return kept

    def _install(self, needs: Requirements, folder: Path, side: str) -> None:
        say(f"Installing the {side}'s dependencies: {listing(['pytest', *needs.needed, *needs.for_tests])}.", "dim")
        shutil.rmtree(folder, ignore_errors=True)
        self._uv_run("Making an environment", "venv", "-q", "--no-project", "-p", self._python, folder)
        install = "pip", "install", "-q", "--compile-bytecode", "-p", folder, "--", "pytest", *needs.needed
        self._uv_run(f"Installing the {side}'s dependencies", *install)
        try:
            if needs.for_tests:
                self._uv_run("Installing", *install, *needs.for_tests)
        except SetupError:
            self.notes.append(f"Installing {listing(needs.for_tests)} for the tests failed, so some cannot run.")
        else:
            (folder / "ready").touch()


def _unpack(wheel: Path, tree: Tree) -> list[str]:
    """Add the wheel's metadata, and what it has generated or compiled, to the files. Returns its requirements."""
    requirements: list[str] = []
    with ZipFile(wheel) as archive:
        for name in archive.namelist():
            top = name.partition("/")[0]
            root = next((each for each in tree.import_roots if (tree.root / each / top).exists()), tree.import_roots[0])
            target = tree.root / root / name
            if not target.exists() and target.resolve().is_relative_to(tree.root):
                archive.extract(name, tree.root / root)
            if top.endswith(".dist-info") and name == f"{top}/METADATA":
                requirements = message_from_bytes(archive.read(name)).get_all("Requires-Dist", [])
    return requirements
