"""The relations on offer: the built-in registry, with a project's own mrs/ folder loaded on top."""

import importlib
import importlib.util
import sys
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.machinery import ModuleSpec
from itertools import chain
from pathlib import Path, PurePosixPath
from random import Random
from traceback import extract_tb

import yaml

from alteron.config.schema import ENGLISH, Name, Section, parse, read_yaml
from alteron.errors import AlteronError, excerpt, listing, unknown
from alteron.lean import allow_lean_imports
from alteron.relations.entry import RelationEntry
from alteron.relations.interface import Example, Followup, Outcome, Skip
from alteron.storage.hashing import hash_value
from alteron.task.metrics import METRICS
from alteron.task.tasks import TaskName

PROJECT_FOLDER = Path("mrs")

_BUILT_IN = "alteron.mrs"
_REGISTRY = "registry.yaml"
_OWN_FAMILY = "own"
# The files that lie beside <mr_id>.csv, and the guards that stand beside relations in reports.
_RESERVED = ("sources", "rejection_log", "must_pass", *METRICS)


class _RegistryFile(Section):
    """The contents of one registry.yaml."""

    relations: Mapping[Name, RelationEntry] = {}
    sets: Mapping[Name, tuple[str, ...]] = {}


def _accept(example: Example, followup: Followup) -> None:
    """Accept any follow-up. This stands in where a relation has no `validate`."""


@dataclass(frozen=True)
class Relation:
    """A loaded relation, ready to run: its id, its registry entry, and its `transform` and `validate` functions."""

    mr_id: str
    entry: RelationEntry
    transform: Callable[[Example, Random], Outcome]
    validate: Callable[[Example, Followup], Skip | None] = _accept
    replaces_built_in: bool = False
    built_in: bool = False

    def describe_failure(self, text: str, error: BaseException) -> str:
        """Return the message for an error that the relation raised on a text, with the file and line to fix."""
        file = PurePosixPath(self.entry.implementation).name
        lines = [frame.lineno for frame in extract_tb(error.__traceback__) if Path(frame.filename).name == file]
        place = self.entry.implementation or _REGISTRY
        if lines:
            place += f", line {lines[-1]}"
        return f"The relation {self.mr_id!r} failed on {excerpt(text)} ({error!r}). Fix {place}, or leave it out."


@dataclass(frozen=True)
class Registry:
    """The entries of all relations, built-in and the project's own, by id, and the named sets of ids."""

    entries: Mapping[str, RelationEntry]
    sets: Mapping[str, tuple[str, ...]]
    folders: Mapping[str, Path]
    """The folder whose registry declared each relation."""
    replaced: frozenset[str]
    """The built-in relations and sets that the project has given another meaning."""

    def family(self, mr_id: str) -> str:
        """Return the name of the folder that a relation is filed under, or "own" if it lies in none.

        That is the top folder for a built-in relation, and the file's own folder for a project's.
        """
        return _family(mr_id, self.entries[mr_id])

    def is_built_in(self, mr_id: str) -> bool:
        """Tell whether a relation is declared by Alteron's own registry, and not by the project's."""
        return self.folders[mr_id] == built_in_folder()

    @property
    def set_to_warn(self) -> list[str]:
        """The project's own relations whose entries give a severity that cannot block. No collapse overrules that."""
        own = {mr_id: entry for mr_id, entry in self.entries.items() if not self.is_built_in(mr_id)}
        given = {mr_id: entry.severity for mr_id, entry in own.items() if "severity" in entry.model_fields_set}
        return [mr_id for mr_id, severity in given.items() if severity != "hard-fail"]

    def select(self, names: Sequence[str], task: TaskName, language: str = ENGLISH) -> list[str]:
        """Return the ids that a list of ids and set names stands for, in registry order.

        A set gives those of its relations that suit the task and the language. Fails if a name is unknown, a relation
        named by its id does not suit, nothing is left, or two ids differ only in case.
        """
        chosen = set()
        for name in names:
            if entry := self.entries.get(name):
                if task not in entry.tasks:
                    raise AlteronError(
                        f"The relation {name!r} is for {listing(entry.tasks)}, not {task}. Leave it out."
                    )
                if not entry.suits(language):
                    raise AlteronError(
                        f"The relation {name!r} is for the language {entry.language}, not {language}. Leave it out."
                    )
                chosen.add(name)
            elif name in self.sets:
                chosen.update(self.sets[name])
            else:
                raise AlteronError(unknown("relation", name, [*self.entries, *self.sets]))
        suitable = [mr_id for mr_id, entry in self.entries.items() if task in entry.tasks and entry.suits(language)]
        if chosen.isdisjoint(suitable):
            data = f"the {task} task" + ("" if language == ENGLISH else f" in the language {language}")
            raise AlteronError(f"No relation in {listing(names)} is for {data}. Try the set 'default'.")
        selected = [mr_id for mr_id in suitable if mr_id in chosen]
        for name, count in Counter(map(str.casefold, selected)).items():
            if count > 1:
                raise AlteronError(
                    f"Two relations are called {name!r} but for case, so their files would clash. Rename one."
                )
        return selected

    def load(self, mr_id: str) -> Relation:
        """Return a relation ready to run, by importing its file or from what its entry declares.

        Fails if the file is missing, does not run or defines no `transform`.
        """
        entry, folder, replaces = self.entries[mr_id], self.folders[mr_id], mr_id in self.replaced
        if not entry.implementation:
            transform = importlib.import_module(f"{_BUILT_IN}.declared").transform_for(entry)
            return Relation(mr_id, entry, transform, _accept, replaces, self.is_built_in(mr_id))
        path = folder / entry.implementation
        if path.suffix != ".py" or not path.is_file():
            raise AlteronError(
                f"{path}: no such Python file for the relation {mr_id!r}. `implementation` is a path within {folder}."
            )
        name = ".".join([_package(folder), *PurePosixPath(entry.implementation).with_suffix("").parts])
        try:
            module = importlib.import_module(name)
            validate = getattr(module, "validate", _accept)
            return Relation(mr_id, entry, module.transform, validate, replaces, self.is_built_in(mr_id))
        except (Exception, SystemExit) as error:
            raise AlteronError(
                f"{path}: the relation {mr_id!r} does not load ({error!r}). "
                "The file must run, and define transform(example, rng)."
            ) from error


def _family(mr_id: str, entry: RelationEntry) -> str:
    """Return a relation's family. A project's copy of a built-in one, at the same path, stays in that one's."""
    path, built_in = PurePosixPath(entry.implementation), _read_built_in().relations.get(mr_id)
    if built_in and entry.implementation == built_in.implementation:
        return path.parts[0]
    return path.parent.name or _OWN_FAMILY


@cache
def built_in_folder() -> Path:
    """Return the absolute path of the installed package `alteron.mrs`, which holds the built-in relations."""
    return Path(importlib.import_module(_BUILT_IN).__path__[0]).resolve()


def read_registry(project: Path = PROJECT_FOLDER) -> Registry:
    """Return the built-in relations and sets together with those in a project's folder.

    The sets `all`, `default` and one for each family are added. A project's name wins over a built-in one, so that a
    release that adds a relation breaks no project. Fails on a reserved id, a name that is both a relation and a set, or
    a set's member that is no relation.
    """
    built_in, own = _read_built_in(), _read_own(project)
    if any(entry.implementation for entry in own.relations.values()):
        allow_lean_imports(False)
    entries = {**built_in.relations, **own.relations}
    folders = dict.fromkeys(built_in.relations, built_in_folder()) | dict.fromkeys(own.relations, project)
    sets = {name: list(members) for name, members in built_in.sets.items()}
    for mr_id, entry in entries.items():
        sets.setdefault(_family(mr_id, entry), []).append(mr_id)
        sets.setdefault("all", []).append(mr_id)
        if entry.default:
            sets.setdefault("default", []).append(mr_id)
    replaced = {name for name, entry in own.relations.items() if built_in.relations.get(name, entry) != entry}
    replaced |= {name for name, members in own.sets.items() if name in sets and set(sets[name]) != set(members)}
    all_sets = {name: tuple(dict.fromkeys(members)) for name, members in {**sets, **own.sets}.items()}
    registry = Registry(entries, all_sets, folders, frozenset(replaced))
    _check_names(registry, own, project / _REGISTRY)
    return registry


def _check_names(registry: Registry, own: _RegistryFile, path: Path) -> None:
    """Fail if the project's file uses a reserved id, uses one name twice, or puts what is no relation in a set."""
    for mr_id in own.relations:
        if mr_id.casefold() in _RESERVED:
            raise AlteronError(f"{path}: {mr_id!r} is a name that Alteron uses itself. Choose another id.")
    for name in registry.entries:
        if name in registry.sets:
            raise AlteronError(f"{path}: {name!r} names both a relation and a set. Rename one.")
    for name in chain.from_iterable(own.sets.values()):
        if name in registry.sets:
            raise AlteronError(f"{path}: sets: {name!r} is a set. List its relations.")
        if name not in registry.entries:
            raise AlteronError(f"{path}: sets: {unknown('relation', name, registry.entries)}")


@cache
def _read_built_in() -> _RegistryFile:
    """Return the contents of the built-in registry.yaml.

    Every stage reads it, so it goes through libyaml, which is ten times as fast but words its errors less well.
    """
    path = built_in_folder() / _REGISTRY
    return parse(_RegistryFile, yaml.load(path.read_bytes(), yaml.CSafeLoader), path)


def _read_own(project: Path) -> _RegistryFile:
    """Return the contents of a project's registry.yaml: empty if it has none, but fail if it seems to need one."""
    if project.resolve() == built_in_folder():
        return _RegistryFile()
    if (project / _REGISTRY).exists():
        return read_yaml(_RegistryFile, project / _REGISTRY)
    # A relation that was meant to block must not go unrun because of a file's name.
    unlisted = (path for path in sorted(project.rglob("*.py")) if b"def transform(" in path.read_bytes())
    if unread := next(chain(sorted(project.glob("[Rr]egistry.y*")), unlisted), None):
        raise AlteronError(f"{unread}: is not read. Declare the project's relations in {project / _REGISTRY}.")
    return _RegistryFile()


def _package(folder: Path) -> str:
    """Return the package name under which a folder of relations is imported, so its files can import each other."""
    if folder == built_in_folder():
        return _BUILT_IN
    name = f"alteron_project_mrs_{hash_value(str(folder.resolve()))[:8]}"
    if name not in sys.modules:
        spec = ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = [str(folder.resolve())]
        sys.modules[name] = importlib.util.module_from_spec(spec)
    return name
