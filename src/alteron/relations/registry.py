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
    relations: Mapping[Name, RelationEntry] = {}
    sets: Mapping[Name, tuple[str, ...]] = {}


def _accept(example: Example, followup: Followup) -> None:
    """For a relation that has no `validate`."""


@dataclass(frozen=True)
class Relation:
    mr_id: str
    entry: RelationEntry
    transform: Callable[[Example, Random], Outcome]
    validate: Callable[[Example, Followup], Skip | None] = _accept
    replaces_built_in: bool = False
    built_in: bool = False

    def describe_failure(self, text: str, error: BaseException) -> str:
        file = PurePosixPath(self.entry.implementation).name
        lines = [frame.lineno for frame in extract_tb(error.__traceback__) if Path(frame.filename).name == file]
        place = f"{self.entry.implementation or _REGISTRY}{f', line {lines[-1]}' if lines else ''}"
        return f"The relation {self.mr_id!r} failed on {excerpt(text)} ({error!r}). Fix {place}, or leave it out."


@dataclass(frozen=True)
class Registry:
    entries: Mapping[str, RelationEntry]
    sets: Mapping[str, tuple[str, ...]]
    folders: Mapping[str, Path]
    """The folder whose registry declared each relation."""
    replaced: frozenset[str]
    """The built-in relations and sets that the project has given another meaning."""

    def family(self, mr_id: str) -> str:
        return _family(self.entries[mr_id])

    def is_built_in(self, mr_id: str) -> bool:
        return self.folders[mr_id] == built_in_folder()

    def select(self, names: Sequence[str], task: TaskName, language: str = ENGLISH) -> list[str]:
        """Resolve ids and set names, in registry order. A set gives those that suit the task and the language."""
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
        fit = [mr_id for mr_id, entry in self.entries.items() if task in entry.tasks and entry.suits(language)]
        if chosen.isdisjoint(fit):
            data = f"the {task} task" + ("" if language == ENGLISH else f" in the language {language}")
            raise AlteronError(f"No relation in {listing(names)} is for {data}. Try the set 'default'.")
        selected = [mr_id for mr_id in fit if mr_id in chosen]
        for name, count in Counter(map(str.casefold, selected)).items():
            if count > 1:
                raise AlteronError(
                    f"Two relations are called {name!r} but for case, so their files would clash. Rename one."
                )
        return selected

    def load(self, mr_id: str) -> Relation:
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


def _family(entry: RelationEntry) -> str:
    return PurePosixPath(entry.implementation).parent.name or _OWN_FAMILY


@cache
def built_in_folder() -> Path:
    return Path(importlib.import_module(_BUILT_IN).__path__[0]).resolve()


def read_registry(project: Path = PROJECT_FOLDER) -> Registry:
    """A project's name wins over a built-in one, so that a release that adds a relation breaks no project."""
    built_in, own = _read_built_in(), _read_own(project)
    entries = {**built_in.relations, **own.relations}
    folders = dict.fromkeys(built_in.relations, built_in_folder()) | dict.fromkeys(own.relations, project)
    sets = {name: list(members) for name, members in built_in.sets.items()}
    for mr_id, entry in entries.items():
        for name in _family(entry), "all", *["default"] * entry.default:
            sets.setdefault(name, []).append(mr_id)
    replaced = {name for name, entry in own.relations.items() if built_in.relations.get(name, entry) != entry}
    replaced |= {name for name, members in own.sets.items() if {*sets.get(name, members)} != {*members}}
    all_sets = {name: tuple(dict.fromkeys(members)) for name, members in {**sets, **own.sets}.items()}

    for mr_id in own.relations:
        if mr_id.casefold() in _RESERVED:
            raise AlteronError(
                f"{project / _REGISTRY}: {mr_id!r} is a name that Alteron uses itself. Choose another id."
            )
    for name in (name for name in entries if name in all_sets):
        raise AlteronError(f"{project / _REGISTRY}: {name!r} names both a relation and a set. Rename one.")
    for name in (name for members in own.sets.values() for name in members if name not in entries):
        cause = f"{name!r} is a set. List its relations." if name in all_sets else unknown("relation", name, entries)
        raise AlteronError(f"{project / _REGISTRY}: sets: {cause}")
    return Registry(entries, all_sets, folders, frozenset(replaced))


@cache
def _read_built_in() -> _RegistryFile:
    """Every stage reads it, so it goes through libyaml, which is ten times as fast but words its errors less well."""
    path = built_in_folder() / _REGISTRY
    return parse(_RegistryFile, yaml.load(path.read_bytes(), yaml.CSafeLoader), path)


def _read_own(project: Path) -> _RegistryFile:
    if project.resolve() == built_in_folder():
        return _RegistryFile()
    if (project / _REGISTRY).exists():
        return read_yaml(_RegistryFile, project / _REGISTRY)
    # A relation that was meant to block must not go unrun because of a file's name.
    unlisted = (path for path in sorted(project.rglob("*.py")) if b"def transform(" in path.read_bytes())
    for path in chain(sorted(project.glob("[Rr]egistry.y*")), unlisted):
        raise AlteronError(f"{path}: is not read. Declare the project's relations in {project / _REGISTRY}.")
    return _RegistryFile()


def _package(folder: Path) -> str:
    """The package under which a folder of relations is imported, so that its files can import each other."""
    if folder == built_in_folder():
        return _BUILT_IN
    name = f"alteron_project_mrs_{hash_value(str(folder.resolve()))[:8]}"
    if name not in sys.modules:
        spec = ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = [str(folder.resolve())]
        sys.modules[name] = importlib.util.module_from_spec(spec)
    return name
