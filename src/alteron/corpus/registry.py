"""The relations on offer: the built-in registry, with a project's own mrs/ folder loaded on top."""

import importlib
import importlib.util
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.machinery import ModuleSpec
from pathlib import Path, PurePosixPath
from random import Random
from traceback import extract_tb

from alteron.config.schema import ENGLISH, Name, Section, Task, read_yaml
from alteron.corpus.entry import Entry
from alteron.corpus.relation import Example, Followup, Outcome, Skip
from alteron.errors import AlteronError, excerpt, listing, unknown
from alteron.storage.hashing import hash_value

PROJECT_FOLDER = Path("mrs")

_BUILT_IN = "alteron.mrs"
_REGISTRY = "registry.yaml"
_OWN_FAMILY = "own"
# The files that lie beside <mr_id>.csv, and the guards that stand beside relations in reports.
_RESERVED = ("sources", "rejection_log", "must_pass", "must-pass", "accuracy", "class-recall", "negative-flips")


class _RegistryFile(Section):
    relations: Mapping[Name, Entry] = {}
    sets: Mapping[Name, tuple[str, ...]] = {}


def _accept(example: Example, followup: Followup) -> None:
    """For a relation that has no `validate`."""


@dataclass(frozen=True)
class Relation:
    mr_id: str
    entry: Entry
    transform: Callable[[Example, Random], Outcome]
    validate: Callable[[Example, Followup], Skip | None] = _accept

    def describe_failure(self, text: str, error: BaseException) -> str:
        file = PurePosixPath(self.entry.implementation).name
        lines = [frame.lineno for frame in extract_tb(error.__traceback__) if Path(frame.filename).name == file]
        place = f"{self.entry.implementation or _REGISTRY}{f', line {lines[-1]}' if lines else ''}"
        return f"The relation {self.mr_id!r} failed on {excerpt(text)} ({error!r}). Fix {place}, or leave it out."


@dataclass(frozen=True)
class Registry:
    entries: Mapping[str, Entry]
    sets: Mapping[str, tuple[str, ...]]
    folders: Mapping[str, Path]
    """The folder whose registry declared each relation."""

    def family(self, mr_id: str) -> str:
        return _family(self.entries[mr_id])

    def is_built_in(self, mr_id: str) -> bool:
        return self.folders[mr_id] == built_in_folder()

    def select(self, names: Sequence[str], task: Task, language: str = ENGLISH) -> list[str]:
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
        return [mr_id for mr_id in fit if mr_id in chosen]

    def load(self, mr_id: str) -> Relation:
        entry, folder = self.entries[mr_id], self.folders[mr_id]
        if not entry.implementation:
            return Relation(mr_id, entry, importlib.import_module(f"{_BUILT_IN}.declared").transform_for(entry))
        name = ".".join([_package(folder), *PurePosixPath(entry.implementation).with_suffix("").parts])
        try:
            module = importlib.import_module(name)
            return Relation(mr_id, entry, module.transform, getattr(module, "validate", _accept))
        except (Exception, SystemExit) as error:
            raise AlteronError(
                f"{folder / entry.implementation}: the relation {mr_id!r} does not load ({error!r}). "
                "The file must define transform(example, rng)."
            ) from error


def _family(entry: Entry) -> str:
    return PurePosixPath(entry.implementation).parent.name or _OWN_FAMILY


@cache
def built_in_folder() -> Path:
    return Path(importlib.import_module(_BUILT_IN).__path__[0]).resolve()


def read_registry(project: Path = PROJECT_FOLDER) -> Registry:
    entries: dict[str, Entry] = {}
    folders: dict[str, Path] = {}
    sets: dict[str, tuple[str, ...]] = {}
    own = (project / _REGISTRY).exists() and project.resolve() != built_in_folder()
    for folder in [built_in_folder(), project] if own else [built_in_folder()]:
        file = read_yaml(_RegistryFile, folder / _REGISTRY)
        entries |= file.relations
        folders |= dict.fromkeys(file.relations, folder)
        sets |= file.sets
        for mr_id in (mr_id for members in file.sets.values() for mr_id in members if mr_id not in entries):
            raise AlteronError(f"{folder / _REGISTRY}: sets: {unknown('relation', mr_id, entries)}")
        for mr_id in (mr_id for mr_id in file.relations if mr_id.casefold() in _RESERVED):
            raise AlteronError(
                f"{folder / _REGISTRY}: {mr_id!r} is a name that Alteron uses itself. Choose another id."
            )
    families: dict[str, tuple[str, ...]] = {}
    for mr_id, entry in entries.items():
        families[_family(entry)] = (*families.get(_family(entry), ()), mr_id)
    default = tuple(mr_id for mr_id, entry in entries.items() if entry.default)
    sets = families | {"all": tuple(entries), "default": default} | sets
    for name in (name for name in entries if name in sets):
        raise AlteronError(f"{project / _REGISTRY}: {name!r} names both a relation and a set. Rename one.")
    return Registry(entries, sets, folders)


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
