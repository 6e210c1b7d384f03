"""A pylock.toml, in which uv has written the exact file of each package that a commit needs."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from posixpath import normpath
from typing import Any
from urllib.parse import unquote

from packaging.utils import canonicalize_name

from alteron.pr.change.declarations import lines_of, parse_requirement
from alteron.pr.change.tree import Tree
from alteron.pr.failure import SetupError
from alteron.storage.hashing import hash_file, hash_value


@dataclass(frozen=True)
class Pylock:
    """The text of a pylock.toml, which names the exact file of each package that one commit needs."""

    text: str
    folder: Path
    """The copy of the commit, to which its paths are relative."""

    @property
    def _packages(self) -> list[dict[str, Any]]:
        return list(tomllib.loads(self.text).get("packages", []))

    @property
    def names(self) -> list[str]:
        """The name of each locked package, once."""
        return list(dict.fromkeys(each["name"] for each in self._packages))

    def own_files(self, tree: Tree) -> list[str]:
        """Return the commit's files that get installed: wheels that it keeps, and the folders of its other packages."""
        paths = re.findall(r'\b(?:path = "|url = "file://)([^"]*)"', self.text)
        sources = {Path(normpath(self.folder / unquote(path))) for path in paths}
        return [name for name in tree.files if any((self.folder / name).is_relative_to(each) for each in sources)]

    def identity(self, tree: Tree) -> str:
        """Return a hash that is the same for two commits only if they install the same files."""
        packages = repr(self._packages).replace(str(self.folder), "")
        return hash_value([packages, [hash_file(tree.root / name) for name in self.own_files(tree)]])

    def check_hashes(self, tree: Tree, files: list[str]) -> None:
        """Refuse a package that matches no --hash of its requirement. uv does not look at those as it resolves."""
        locked = {each["name"]: repr(each) for each in self._packages}
        for file in files:
            for line in lines_of(tree, file):
                wanted, requirement = re.findall(r"--hash[= ]sha256:(\w+)", line), parse_requirement(line)
                if wanted and requirement and (not requirement.marker or requirement.marker.evaluate()):
                    found = locked.get(canonicalize_name(requirement.name), "")
                    if "sha256" in found and not any(each in found for each in wanted):
                        raise SetupError(
                            f"The {requirement.name} that was found has none of the hashes in {file}. "
                            "Name the index that it comes from, or correct them."
                        )
