"""Where a commit's packages come from. If uv cannot be made to look there, nothing is installed.

uv reads most of this itself. But its variables override the project's default index, it drops the options of a nested
constraints file, it passes over a local index that is missing, and a build sees no requirements file.
"""

import json
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from posixpath import dirname, join, normpath
from typing import Any
from urllib.parse import unquote, urlsplit

from alteron.pr.change.declarations import REQUIREMENTS_FILE, lines_of
from alteron.pr.change.roles import is_example
from alteron.pr.change.tree import Tree
from alteron.pr.failure import SetupError

_PASSED_ON = "UV_", "SSL_CERT_", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"
_HIDE_THE_PROJECTS_SETTINGS = "UV_NO_CONFIG", "UV_CONFIG_FILE", "UV_NO_SOURCES", "UV_PROJECT", "UV_WORKING_DIR"
_DEFAULTS = "UV_DEFAULT_INDEX", "UV_INDEX_URL"
_OF_PIP = {"PIP_INDEX_URL": "UV_INDEX_URL", "PIP_EXTRA_INDEX_URL": "UV_EXTRA_INDEX_URL"}
_OPTION = re.compile(r"(?:^|(?<= ))(?:-([if])|--(index-url|extra-index-url|find-links|no-index))[ =]*((?!-)\S*)")
_KINDS = {"i": "index-url", "f": "find-links"}
_VARIABLE = re.compile(r"\$\{(\w+)\}")
_URL = r"\w+://[^\s\"',\]\\]+"
_NAMES_AN_INDEX = re.compile(
    rf"(?im)(?:index[-_]url|find[-_]links|dependency_links|indexserver|^\[pypi|^(?:- )?-[if]\b)[^:]{{0,80}}?({_URL})"
)
_OF_OTHER_TOOLS = re.compile(
    r"setup\.(py|cfg)|(\.?pip/)?pip\.(conf|ini)|tox\.ini|(pdm|hatch|pixi)\.toml|environment\.ya?ml"
)
_OR_PYTHON = "or give --python an environment that has the packages"


@dataclass(frozen=True)
class Indexes:
    """The environment variables and flags that make uv take a commit's packages from the right places."""

    variables: Mapping[str, str]
    """For uv. An address may hold a password, so none goes on a command line."""
    flags: tuple[str, ...]


@dataclass(frozen=True)
class _Location:
    """One source of packages that a file declares."""

    kind: str
    """The name of pip's option for it."""
    address: str
    file: str


def _users_variables() -> dict[str, str]:
    """Return the variables with which the user has set up an index, a proxy or certificates, under uv's names."""
    found = {name: value for name, value in os.environ.items() if name.upper().startswith(_PASSED_ON)}
    of_pip = {ours: os.environ[theirs] for theirs, ours in _OF_PIP.items() if os.environ.get(theirs)}
    return {name: value for name, value in (of_pip | found).items() if name not in _HIDE_THE_PROJECTS_SETTINGS}


def users_folders() -> list[Path]:
    """Return the local files and folders that the user's variables for uv name.

    A build may read these, and no others of the user's.
    """
    parts = (part for value in _users_variables().values() for part in re.split(r"[ ,=]", value))
    return [path for part in parts if part.startswith(("/", "file:")) and (path := _local(part))]


def read_indexes(tree: Tree, files: list[str], folder: Path) -> Indexes:
    """Return the settings with which uv uses the indexes that a commit and the user declare.

    A copy of the commit is in `folder`, and `files` are its requirements files. Fail if a declared source would not be
    used or cannot be read, or if there are two default indexes.
    """
    variables = _users_variables()
    settings_file = "uv.toml" if "uv.toml" in tree.files else "pyproject.toml"
    settings = tree.toml("uv.toml") if "uv.toml" in tree.files else tree.pyproject.get("tool", {}).get("uv", {})
    known_to_uv = list(_of_settings(settings, settings_file))
    to_pass = [*_of_requirements(tree, files, variables), *_of_settings(settings.get("pip", {}), settings_file)]
    if not any(each.kind == "index-url" for each in (*known_to_uv, *to_pass)):
        for source in tree.toml("Pipfile").get("source", [])[:1]:
            to_pass.append(_Location("index-url", _expanded(source.get("url", ""), "Pipfile", variables), "Pipfile"))
    locations = [*known_to_uv, *to_pass]
    for each in locations:
        _check_readable(each, folder)
    in_use = [each.address for each in locations] + re.findall(_URL, " ".join(variables.values()))
    for file, address in _of_other_tools(tree, files):
        if _bare(address) not in map(_bare, in_use):
            raise SetupError(
                f"{file} names a source of packages, {without_secrets(address)}, that uv does not take from there, "
                f"so a stranger's package of the same name might be installed. Set UV_INDEX to it, {_OR_PYTHON}."
            )

    defaults = {_bare(each.address): each for each in locations if each.kind == "index-url"}
    if len(defaults) > 1:
        where = " and ".join(dict.fromkeys(each.file for each in defaults.values()))
        raise SetupError(f"There is more than one default index in {where}. Keep one, {_OR_PYTHON}.")
    # The user's own stays only if it is the same index, as it then supplies the password.
    for name in _DEFAULTS:
        if defaults and _bare(variables.get(name, "")) not in defaults:
            variables.pop(name, None)
    for each in to_pass:
        address = str(folder / path) if (path := _local(each.address)) else each.address
        if each.kind == "index-url" and not variables.keys() & _DEFAULTS:
            variables["UV_DEFAULT_INDEX"] = address
        elif each.kind == "extra-index-url":
            variables["UV_INDEX"] = f"{variables.get('UV_INDEX', '')} {address}".strip()
        elif each.kind == "find-links":
            variables["UV_FIND_LINKS"] = f"{variables.get('UV_FIND_LINKS', '')},{address}".strip(",")
    return Indexes(variables, ("--no-index",) if any(each.kind == "no-index" for each in to_pass) else ())


def without_secrets(text: str) -> str:
    """Cut each web address down to its host, since a token may be in its path, and hide the user's passwords."""
    text = re.sub(r"(?<=://)\S*@", "", text)
    text = re.sub(r"(?<!file)(://[^\s/?#]+)[/?#][^\s`'\")]*", r"\1", text)
    for name, value in _users_variables().items():
        if re.search(r"PASS|TOKEN|KEY$|SECRET|USER", name) and value:
            text = text.replace(value, "***")
    return text


def _of_requirements(tree: Tree, files: list[str], variables: Mapping[str, str]) -> Iterator[_Location]:
    """Yield the sources of packages that the options in these requirements files name."""
    for file in files:
        if tree.followed(file) not in tree.files:
            raise SetupError(
                f"A requirements file includes {file.rpartition('/')[2].partition('?')[0]}, which is not among the "
                f"project's committed files. Commit it in the project's folder, {_OR_PYTHON}."
            )
        for line in lines_of(tree, file):
            expanded = _expanded(line, file, variables)
            for short, long, address in _OPTION.findall(expanded) if line.startswith("-") else ():
                address = address.strip("'\"")
                beside = normpath(join(dirname(file), address))
                is_beside = address and _local(address) and (tree.root / beside).exists()
                yield _Location(long or _KINDS[short], beside if is_beside else address, file)


def _expanded(text: str, file: str, variables: Mapping[str, str]) -> str:
    """Fill in ${NAME}. Only uv's own variables may be used, or a pull request could send any secret to any server."""
    for name in _VARIABLE.findall(text):
        if name not in variables:
            raise SetupError(
                f"{file} needs the variable {name}, but an install gets only those that are set and start with UV_. "
                f"Use such a one, {_OR_PYTHON}."
            )
    return _VARIABLE.sub(lambda match: variables[match[1]], text)


def _of_settings(settings: Mapping[str, Any], file: str) -> Iterator[_Location]:
    """Yield the sources of packages in a table of uv's settings."""
    for index in settings.get("index", []):
        if isinstance(index, dict):  # uv says what is wrong with anything else
            yield _Location("index-url" if index.get("default") else "extra-index-url", index.get("url", ""), file)
    for kind in "index-url", "extra-index-url", "find-links":
        value = settings.get(kind, [])
        yield from (_Location(kind, address, file) for address in ([value] if isinstance(value, str) else value))
    if settings.get("no-index"):
        yield _Location("no-index", "", file)


def _of_other_tools(tree: Tree, read: list[str]) -> Iterator[tuple[str, str]]:
    """Yield each file and address of an index that is declared where uv does not look."""
    for path in tree.files:
        is_list = REQUIREMENTS_FILE.fullmatch(path) and not is_example(path)
        if path not in read and (is_list or _OF_OTHER_TOOLS.fullmatch(path)):
            yield from ((path, url) for url in _NAMES_AN_INDEX.findall("\n".join(lines_of(tree, path))))
    yield from (("Pipfile", url) for url in re.findall(_URL, "\n".join(lines_of(tree, "Pipfile"))))
    for tool, table in tree.pyproject.get("tool", {}).items():
        if tool != "uv" and isinstance(table, dict):
            sources = json.dumps(table.get("source") or table.get("sources") or [], default=str)
            urls = [
                *re.findall(_URL, sources),
                *_NAMES_AN_INDEX.findall(json.dumps(_without_commands(table), default=str)),
            ]
            yield from ((f"[tool.{tool}] in pyproject.toml", url) for url in urls)


def _without_commands(table: Mapping[str, Any]) -> dict[str, Any]:
    """Return a tool's settings without its tasks and scripts, which say nothing of where dependencies come from."""
    kept = {key: value for key, value in table.items() if key not in ("tasks", "scripts")}
    return {key: _without_commands(value) if isinstance(value, dict) else value for key, value in kept.items()}


def _check_readable(location: _Location, folder: Path) -> None:
    """Fail if a local source of packages is missing, or lies outside the project and the user's own folders."""
    if path := _local(location.address):
        path = (folder / path).resolve()
        if not (path.exists() and any(path.is_relative_to(each.resolve()) for each in (folder, *users_folders()))):
            raise SetupError(
                f"{location.file} takes packages from {location.address}, which is missing or outside the project. "
                f"Commit that folder, or name it in UV_FIND_LINKS or UV_INDEX too, {_OR_PYTHON}."
            )


def _local(address: str) -> Path | None:
    """Return the path that an address names, or None if it is on the web or empty."""
    if address.startswith("file:"):
        return Path(unquote(urlsplit(address).path))
    return Path(address) if address and "://" not in address else None


def _bare(address: str) -> str:
    """Return an address without its login and any last slash."""
    return re.sub(r"(?<=://)\S*@", "", address).rstrip("/")
