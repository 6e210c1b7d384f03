"""The names that a commit really offers once it is imported, and how each is called."""

from __future__ import annotations

import enum
import inspect
import sys
from collections.abc import Iterator
from contextlib import suppress
from types import ModuleType
from typing import Any

from .expressions import SourceWriter
from .project import Project, is_private, public_home

_KINDS = "positional", "either", "*", "keyword", "**"  # in the order of inspect's
_DEFERRED = "property", "cached_property"


def survey(project: Project, job: dict[str, Any]) -> dict[str, Any]:
    """Return the names that the job's modules offer, and which of those modules did not come from the commit."""
    modules = [sys.modules[name] for name in job["modules"]]
    files = {project.file(each.__file__ or "") for each in modules} - {None}
    return {
        "foreign": [each.__name__ for each in modules if each.__file__ and not project.file(each.__file__)],
        "names": [name for module in modules for name in _names(project, module, files)],
    }


def _names(project: Project, module: ModuleType, files: set[str | None]) -> Iterator[dict[str, Any]]:
    """Yield a record of each name in a module that is public or the project's own, and of its classes' members.

    Members count only where both they and their class are defined in `files`: a large package has very many.
    """
    listed = getattr(module, "__all__", None)
    for name in dict.fromkeys([*vars(module), *(listed or ())]):
        with suppress(Exception):  # reading a lazy name runs the project's code, and `__all__` may hold anything
            yield from list(_of_name(project, module, name, listed, files))


def _of_name(
    project: Project, module: ModuleType, name: str, listed: Any, files: set[str | None]
) -> Iterator[dict[str, Any]]:
    """Yield the records of one name in a module, whose `__all__` is `listed`."""
    thing: Any = getattr(module, name, None)
    if name.startswith("__") or inspect.ismodule(thing):
        return
    is_code = inspect.isclass(thing) or (callable(thing) and hasattr(thing, "__qualname__"))
    origin = project.origin(thing) if is_code else None
    if listed is not None:
        offered = name in listed
    elif is_code:
        offered = bool(origin) and (thing.__module__ == module.__name__ or hasattr(module, "__path__"))
    else:
        offered = name.isupper() or bool(project.home(type(thing)))
    public = offered and not is_private(f"{module.__name__}.{name}")
    if not (public or origin):
        return
    entry = {"module": module.__name__, "name": name, "public": public, "listed": bool(listed)}
    entry |= {"kind": "value", "origin": origin or ""}
    if inspect.isclass(thing):
        yield {**entry, "kind": "class", **_of_class(project, thing), "parameters": _parameters(project, thing)}
        members = _members(project, name, thing, files) if project.home(thing) in files else ()
        yield from ({**entry, **member} for member in members)
    elif is_code:
        yield {**entry, "kind": "function", "parameters": _parameters(project, thing)}
    else:
        yield entry


def _of_class(project: Project, kind: type) -> dict[str, Any]:
    """Return a class's public bases, special methods and enum members, and whether it is hashable."""
    homes = {base: public_home(base) for base in kind.__mro__[1:-1]}
    special = (name for name in dir(kind) if name.endswith("__"))
    return {
        "bases": [[home, base.__qualname__] for base, home in homes.items() if home not in (None, "typing", "abc")],
        "lineage": [project.origin(base) for base in project.classes(kind)],
        "special": [name for name in special if getattr(kind, name, None) not in (None, getattr(object, name, None))],
        "hashable": kind.__hash__ is not None,
        "choices": list(kind.__members__) if issubclass(kind, enum.Enum) else [],
    }


def _members(project: Project, owner: str, kind: type, files: set[str | None]) -> Iterator[dict[str, Any]]:
    """Yield a record of each member of a class that one of `files` defines, and that is not private."""
    defined = {name: (base, raw) for base in reversed(kind.__mro__) for name, raw in vars(base).items()}
    for name, (base, raw) in defined.items():
        if is_private(name) or project.home(base) not in files:
            continue
        member = {"name": f"{owner}.{name}", "origin": f"{project.origin(base)}.{name}"}
        if isinstance(raw, (classmethod, staticmethod)):
            yield {**member, "kind": "static", "parameters": _parameters(project, getattr(kind, name))}
        elif type(raw).__name__ in _DEFERRED:
            yield {**member, "kind": "property"}
        elif inspect.isroutine(raw):
            yield {**member, "kind": "method", "parameters": _parameters(project, raw)[1:]}
        elif not name.startswith("_"):
            yield {**member, "kind": "value"}


def _parameters(project: Project, thing: Any) -> list[dict[str, Any]]:
    """Return a record of each parameter of a callable. A class that takes `**kwargs` has its bases' options too."""
    found = _declared_parameters(project, thing)
    for base in project.classes(thing)[1:] if inspect.isclass(thing) else ():
        if any(each["kind"] == "**" for each in found):
            taken = {each["name"] for each in found}
            inherited = _declared_parameters(project, base)
            options = (each for each in inherited if each["optional"] and each["name"] not in taken)
            found += [{**each, "kind": "keyword"} for each in options]
    return found


def _declared_parameters(project: Project, thing: Any) -> list[dict[str, Any]]:
    """Return a record of each parameter in a callable's own signature; none if that cannot be read."""
    try:
        declared = inspect.signature(thing).parameters.values()
    except (TypeError, ValueError):
        return []
    found = []
    for each in declared:
        writer, optional = SourceWriter(project), each.default is not each.empty
        default = writer.optional(each.default) if optional else None
        hint = each.annotation if isinstance(each.annotation, str) else inspect.formatannotation(each.annotation)
        record = {"name": each.name, "kind": _KINDS[each.kind], "optional": optional}
        record["default"] = None if writer.needs else default
        record["hint"] = "" if each.annotation is each.empty else hint
        found.append(record)
    return found


def describe(project: Project, thing: Any) -> dict[str, Any] | None:
    """Return where a function or class is defined, and its parameters, or None if it is not the project's."""
    lineage = project.classes(thing) if inspect.isclass(thing) else []
    origin = project.origin(lineage[0] if lineage else thing)
    if not origin:
        return None
    runs = [project.origin(getattr(thing, name)) for name in ("__new__", "__init__")] if lineage else []
    return {
        "origins": [origin, *filter(None, runs)],
        "lineage": [project.origin(base) for base in lineage],
        "parameters": _parameters(project, thing),
    }
