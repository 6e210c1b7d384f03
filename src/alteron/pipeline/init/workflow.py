"""The CI files of a new project, for GitHub Actions or GitLab CI."""

import json
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from textwrap import indent
from typing import Literal

from alteron.errors import AlteronError
from alteron.pipeline.init import gitlab
from alteron.pipeline.init.models import Version
from alteron.pipeline.init.path_filter import watched_paths
from alteron.pipeline.init.plan import Plan
from alteron.pipeline.init.repository import Repository, origin_host
from alteron.pipeline.init.source import choose_source
from alteron.pipeline.templates import template
from alteron.run import layout

Host = Literal["github", "gitlab", "none"]

_SHARED_PARTS = {
    "SETTINGS": "settings.yaml",
    "CHANGES": "changes.sh",
    "INSTALL": "install.sh",
    "GATE": "gate.sh",
    "COMMENT": "comment.py",
}
_EXPANDED = re.compile(r"[$*?\[\]{}\\\x00-\x1f]|^[!~#\s]|: | #|\s$")  # by a host, or by YAML in a cache's key


def detect_host(repository: Repository) -> Host:
    """Return GitLab if the repository has a .gitlab-ci.yml or its origin's host name says so, and otherwise GitHub."""
    return "gitlab" if (repository.root / gitlab.MAIN_FILE).exists() or "gitlab" in origin_host() else "github"


def add_ci(
    plan: Plan,
    repository: Repository,
    host: Host,
    given_source: str | None,
    versions: Sequence[Version],
    profile: str,
    has_pipeline: bool,
) -> None:
    """Plan the CI file that runs this profile's gate, at the repository's root and named after the project's folder.

    Once the pipeline is there, an existing file is the project's to edit, and stays.
    """
    if host == "none":
        if given_source:
            raise AlteronError("--source goes into a CI file, and --ci none writes none. Leave one of them out.")
        return
    folder, source = _from_root(repository, Path()), choose_source(given_source)
    if _EXPANDED.search(folder.as_posix()):
        raise AlteronError(f"{folder}: CI would read part of this name as syntax. Rename the folder, or use --ci none.")
    name = re.sub(r"[^\w.-]", "-", "-".join(["alteron", *folder.parts]))
    file = f".github/workflows/{name}.yml" if host == "github" else f".gitlab/{name}.yml"
    path, main = repository.root / file, repository.root / gitlab.MAIN_FILE
    if has_pipeline and path.exists():
        if given_source and given_source.encode() not in path.read_bytes():
            raise AlteronError(f"{path}: exists already. Set ALTERON_SOURCE there, or delete it to get a new one.")
        return

    models = [version.spec for version in versions if version.spec]
    paths = watched_paths(repository, models, [path] if host == "github" else [path, main])
    if paths == ["."] or any(map(_EXPANDED.search, paths)):
        paths = []
    unknown_source = "${{ vars.ALTERON_SOURCE }}" if host == "github" else '""'
    quoted = {
        "EXTRAS": ",".join(sorted({extra for version in versions for extra in version.extras})),
        "PROFILE": profile,
        "STAGE": gitlab.choose_stage(main),
        "FOLDER": folder.as_posix(),
        "REPORTS": (folder / layout.reports(profile)).as_posix(),
        "JUNIT": (folder / layout.reports(profile) / "junit.xml").as_posix(),
        "DVC_CACHE": (_from_root(repository, repository.dvc_root or Path()) / ".dvc" / "cache").as_posix(),
    }
    values = {key: json.dumps(value, ensure_ascii=False) for key, value in quoted.items()} | {
        "NAME": name,
        "SOURCE": json.dumps(source) if source else f"{unknown_source} # EDIT: the URL, since forks get no variables",
        "PATHS": "\n  ".join(["|", *paths]) if paths else '""',
        "PYTHON": f"{sys.version_info.major}.{sys.version_info.minor}",
        "PREFIX": "".join(f"{part}/" for part in folder.parts).replace("'", "''"),  # within an expression's string
    }
    plan.create(path, _filled("workflow.yaml" if host == "github" else "gitlab-jobs.yaml", values).encode())
    if not source:
        plan.notes.append(f"CI needs Alteron's URL. Put it on the line marked EDIT in {path}.")
    if host == "gitlab":
        gitlab.add_include(main, f"/{file}", plan)
        plan.notes.append(f"For a comment on merge requests, set ALTERON_COMMENT_TOKEN as {path} describes.")


def _from_root(repository: Repository, path: Path) -> Path:
    """Return the path as seen from the git repository's root."""
    return path.resolve().relative_to(repository.root.resolve())


def _filled(name: str, values: Mapping[str, str]) -> str:
    """Return a template with each __KEY__ replaced by its value, or by the shared part of that name, indented."""

    def replacement(found: re.Match[str]) -> str:
        spaces, key = found.groups()
        if key in _SHARED_PARTS:
            return indent(_filled(_SHARED_PARTS[key], values).rstrip(), spaces)
        return f"{spaces}{values[key]}"

    return re.sub(r"( *)__([A-Z]+(?:_[A-Z]+)?)__", replacement, template(name))
