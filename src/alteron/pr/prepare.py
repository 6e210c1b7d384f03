"""Exporting both commits, and giving each an interpreter and a sandbox."""

import shutil
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from alteron.pr.change.git import Commits, export, ignored_modules, index_settings_above
from alteron.pr.change.impact import SIDES, Impact, Side
from alteron.pr.change.tree import Tree
from alteron.pr.execute.checkout import Checkout, copy_agent, inspect_interpreter, link_mapped_folders
from alteron.pr.execute.environment import CommitEnvironment, Installer
from alteron.pr.execute.failure import InstallError, SetupError
from alteron.pr.execute.sandbox import Sandbox


@dataclass(frozen=True)
class RunSetup:
    """Both commits, ready to run: a checkout of each, and the environments that were made for them."""

    checkouts: Mapping[Side, Checkout]
    environments: Mapping[Side, CommitEnvironment]
    """Empty if the user gave one."""
    notes: list[str]

    @property
    def dependencies_differ(self) -> bool:
        """Whether the two commits install different packages, and so have an environment each."""
        return len({each.python for each in self.environments.values()}) > 1

    @property
    def description(self) -> str:
        """A phrase for reports that gives the version of Python and says where the environments came from."""
        how = "each commit's own dependencies" if self.dependencies_differ else "the same dependencies for both"
        source = f"made by uv, with {how}" if self.environments else "given by --python"
        return f"Python {self.checkouts['base'].python.version}, {source}"


def read_change(commits: Commits, work: Path) -> Impact:
    """Export both commits' files into `work`, and return what the change between them touches."""
    trees = {}
    for side, commit in zip(SIDES, (commits.base, commits.head), strict=True):
        identity = export(commits.repo, commit, work / side / "files")
        trees[side] = Tree(work / side / "files", identity)
    return Impact(trees, commits.changed)


def prepare(commits: Commits, impact: Impact, sandbox: Sandbox, python: Path | None) -> RunSetup:
    """Give each commit an interpreter and a sandbox: `python`, or else an environment of what it declares."""
    for tree in impact.trees.values():
        link_mapped_folders(tree)
    environments, notes = ({}, []) if python else _install(commits, impact, sandbox)
    checkouts, inspect = {}, cache(inspect_interpreter)
    for side, tree in impact.trees.items():
        if python:
            _copy_built_files(commits.repo, tree)
        copy_agent(tree.root.parent)
        (home := tree.root.parent / "home").mkdir()
        interpreter = inspect(python or environments[side].python)
        checkouts[side] = Checkout(side, impact, tree.root, interpreter, replace(sandbox, home=home))
    return RunSetup(checkouts, environments, notes)


def _install(commits: Commits, impact: Impact, sandbox: Sandbox) -> tuple[dict[Side, CommitEnvironment], list[str]]:
    """Make both environments, with any notes. If what the tests need cannot be installed, both go without it."""
    if above := index_settings_above(commits):
        raise SetupError(
            f"{above[0]}, above the project's folder, says where packages come from, and uv cannot read it from there. "
            "Give --repo its folder, or --python an environment that has the packages."
        )
    installer = Installer(sandbox)

    def install(for_tests: bool) -> dict[Side, CommitEnvironment]:
        return {side: installer.prepare(tree, side, for_tests) for side, tree in impact.trees.items()}

    try:
        return install(for_tests=True), []
    except InstallError as error:
        return install(for_tests=False), [f"The tests' own dependencies were left out, so some may not run. {error}"]


def _copy_built_files(repo: Path, tree: Tree) -> None:
    """Copy into a commit's files the modules that a build left in the work tree, and that git ignores."""
    for name in ignored_modules(repo, tree.packages):
        target = tree.root / name
        if target.parent.is_dir() and not target.exists() and target.resolve().is_relative_to(tree.root):
            shutil.copy(repo / name, target)
