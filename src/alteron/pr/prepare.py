"""Both commits, ready to run."""

import shutil
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from alteron.pr.change.git import Commits, export, ignored_modules
from alteron.pr.change.impact import SIDES, Impact, Side
from alteron.pr.change.tree import Tree
from alteron.pr.execute.checkout import Checkout, copy_agent, inspect_interpreter, link_mapped_folders
from alteron.pr.execute.environment import Installer
from alteron.pr.execute.sandbox import Sandbox


@dataclass(frozen=True)
class Prepared:
    checkouts: Mapping[Side, Checkout]
    environment: str
    dependencies_differ: bool
    notes: list[str]


def read_change(commits: Commits, work: Path) -> Impact:
    trees = {}
    for side, commit in zip(SIDES, (commits.base, commits.head), strict=True):
        identity = export(commits.repo, commit, work / side / "files")
        trees[side] = Tree(work / side / "files", identity)
    return Impact(trees, commits.changed)


def prepare(commits: Commits, impact: Impact, sandbox: Sandbox, python: Path | None) -> Prepared:
    installer = None if python else Installer(sandbox)
    checkouts, needs, inspect = {}, set(), cache(inspect_interpreter)
    for side, tree in impact.trees.items():
        link_mapped_folders(tree)
        if installer:
            path, required = installer.prepare(tree, side)
            needs.add(required.needed)
        else:
            assert python
            path = python
            _copy_built_files(commits.repo, tree)
        copy_agent(tree.root.parent)
        (home := tree.root.parent / "home").mkdir()
        checkouts[side] = Checkout(side, impact, tree.root, inspect(path), replace(sandbox, home=home))
    how = (
        "given by --python"
        if python
        else "made by uv, with "
        + ("each commit's own dependencies" if len(needs) > 1 else "the same dependencies for both")
    )
    notes = list(dict.fromkeys(installer.notes)) if installer else []
    return Prepared(checkouts, f"Python {checkouts['base'].python.version}, {how}", len(needs) > 1, notes)


def _copy_built_files(repo: Path, tree: Tree) -> None:
    for name in ignored_modules(repo, tree.packages):
        target = tree.root / name
        if target.parent.is_dir() and not target.exists() and target.resolve().is_relative_to(tree.root):
            shutil.copy(repo / name, target)
