"""Libraries that the tests of a change import, and that the project declares somewhere other than with its tests.

An import only chooses among the project's own declarations. No package is installed on the strength of its name.
"""

import configparser
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import PurePosixPath

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from alteron.pr.change.declarations import REQUIREMENTS_FILE, entries_of, is_declaration, lines_of, parse_requirement
from alteron.pr.change.impact import Impact
from alteron.pr.change.roles import is_example
from alteron.pr.change.tree import Tree

_IMPORTED = re.compile(r"""(?m)^[ \t]*(?:from|import) +(\w+)|importorskip\(\s*['"](\w+)""")
_AFFIX = re.compile(r"^(python-|py)|-(python|binary|cpu)(-headless)?$")
_IMPORTED_AS = {"scikit-learn": "sklearn", "scikit-image": "skimage", "pillow": "pil", "beautifulsoup4": "bs4"}
_IMPORTED_AS |= {"opencv": "cv2", "attrs": "attr"}


def imports_near(impact: Impact) -> set[str]:
    """Return the top-level modules imported by the changed files, the tests named after those, and any conftest.py.

    A library whose declaration has changed counts too, if the product imports it anywhere.
    """
    stems = {PurePosixPath(path).stem.strip("_") for path in impact.modules}
    found = set()
    for tree in impact.trees.values():
        named = (path for path in tree.tests if re.sub(r"^test_|_test$", "", PurePosixPath(path).stem) in stems)
        conftests = (path for path in tree.tests if path.endswith("conftest.py"))
        for path in *impact.modules, *impact.changed_tests, *named, *conftests:
            found |= _imports(tree, path)
    old, new = impact.trees.values()
    entries = (
        entry
        for path in filter(is_declaration, impact.paths)
        for entry in entries_of(old, path) ^ entries_of(new, path)
    )
    if bumped := {name for each in filter(None, map(parse_requirement, entries)) for name in _spellings(each.name)}:
        found |= bumped.intersection(name for path in new.product for name in _imports(new, path))
    return found


def _imports(tree: Tree, path: str) -> set[str]:
    return {"".join(names).lower() for names in _IMPORTED.findall(tree.text(path))}


def _spellings(library: str) -> set[str]:
    """Return the names under which a library may be imported."""
    name = canonicalize_name(library)
    short = _AFFIX.sub("", name)
    return {each.replace("-", "_") for each in (name, short, _IMPORTED_AS.get(short, name))}


def declared_for(tree: Tree, imported: Collection[str], of_wheel: Collection[str]) -> dict[str, Requirement]:
    """Return, by name, a commit's declared requirements that are imported or are plug-ins of pytest.

    One that is declared anywhere as coming from a place of its own is left out: by name, it might be a stranger's.
    """
    declared = defaultdict(list)
    for requirement in filter(None, map(parse_requirement, (*_declared(tree), *of_wheel))):
        declared[str(canonicalize_name(requirement.name))].append(requirement)
    sources = set(map(canonicalize_name, tree.pyproject.get("tool", {}).get("uv", {}).get("sources", {})))
    chosen: dict[str, Requirement] = {}
    for name, requirements in declared.items():
        is_wanted = name.startswith("pytest-") or not _spellings(name).isdisjoint(imported)
        if is_wanted and name not in sources and not any(each.url for each in requirements):
            # A wheel's requirement applies only under its extra, which is taken to be asked for.
            extras = (re.findall(r'extra == "([^"]*)"', str(each.marker)) or [""] for each in requirements)
            for each, (extra, *_) in zip(requirements, extras, strict=True):
                if not each.marker or each.marker.evaluate({"extra": extra}):
                    chosen.setdefault(name, Requirement(str(each).partition(";")[0]))
    return chosen


def _declared(tree: Tree) -> Iterator[str]:
    """Yield every requirement in the project's extras, groups, requirements files, and tox's and hatch's settings."""
    tools = tree.pyproject.get("tool", {})
    lists = [
        *tree.pyproject.get("project", {}).get("optional-dependencies", {}).values(),
        *tree.pyproject.get("dependency-groups", {}).values(),
        *tools.get("pdm", {}).get("dev-dependencies", {}).values(),
        *(
            table.get(key, [])
            for table in tools.get("hatch", {}).get("envs", {}).values()
            for key in ("dependencies", "extra-dependencies")
        ),
        *(lines_of(tree, path) for path in tree.files if REQUIREMENTS_FILE.fullmatch(path) and not is_example(path)),
    ]
    with suppress(configparser.Error):
        (tox := configparser.RawConfigParser()).read_string(tree.text("tox.ini"))
        lists.append(tox.get("testenv", "deps").splitlines())
    return (each for entries in lists for each in entries if isinstance(each, str))
