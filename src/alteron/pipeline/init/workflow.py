"""The GitHub Actions workflow of a new project."""

import json
import re
import sys
from collections.abc import Collection
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path
from urllib.parse import urlsplit

from alteron.pipeline.init.repository import Repository
from alteron.pipeline.templates import template
from alteron.run import layout

SOURCE_VARIABLE = "ALTERON_SOURCE"


def installed_from() -> str | None:
    """Return the git URL and commit that Alteron was installed from, as pip takes it, without any HTTP login.

    None means that it did not come from a git repository that another machine could reach.
    """
    record = {}
    with suppress(PackageNotFoundError):
        record = json.loads(distribution("alteron").read_text("direct_url.json") or "{}")
    url, vcs = urlsplit(record.get("url", "")), record.get("vcs_info", {})
    if vcs.get("vcs") != "git" or url.scheme == "file":
        return None
    if url.scheme != "ssh":  # there the user name is no secret, and is needed
        url = url._replace(netloc=url.netloc.rpartition("@")[2])
    within = f"#subdirectory={record['subdirectory']}" if "subdirectory" in record else ""
    return f"git+{url.geturl()}@{vcs['commit_id']}{within}"


def _from_root(repository: Repository, path: Path) -> Path:
    """Return the path as seen from the git repository's root."""
    return path.resolve().relative_to((repository.git_root or Path()).resolve())


def workflow_path(repository: Repository) -> Path:
    """Return where the workflow goes: .github/workflows at the repository's root, named after the project's subfolder.

    GitHub reads workflows only there, where several classifiers need a file each.
    """
    name = re.sub(r"[^\w.-]", "-", "-".join(["alteron", *_from_root(repository, Path()).parts]))
    return (repository.git_root or Path()) / ".github" / "workflows" / f"{name}.yml"


def workflow_text(repository: Repository, extras: Collection[str], profile: str) -> str:
    """Return the workflow that installs Alteron with these extras and runs this profile's gate."""
    folder = _from_root(repository, Path())
    values = {
        "SOURCE": installed_from() or f"${{{{ vars.{SOURCE_VARIABLE} }}}}",
        "EXTRAS": ",".join(sorted(extras)),
        "PROFILE": profile,
        "PYTHON": f"{sys.version_info.major}.{sys.version_info.minor}",
        "FOLDER": folder.as_posix(),
        "REPORTS": (folder / layout.reports(profile)).as_posix(),
        "DVC_CACHE": (_from_root(repository, repository.dvc_root or Path()) / ".dvc" / "cache").as_posix(),
    }
    prefix = "".join(f"{part}/" for part in folder.parts).replace("'", "''")  # it stands in an expression's string
    text = template("workflow.yaml").replace("__PREFIX__", prefix)
    for name, value in values.items():
        text = text.replace(f"__{name}__", json.dumps(value, ensure_ascii=False))
    return text
