"""The relations on offer: the built-in registry, with a project's own mrs/ folder loaded on top."""

import importlib
import importlib.util
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib.machinery import ModuleSpec
from pathlib import Path, PurePosixPath
from random import Random

from alteron.config.schema import Name, Section, Severity, Task, read_yaml
from alteron.corpus.expectations import Expectation
from alteron.corpus.relation import Example, Followup, Outcome, Skip
from alteron.errors import AlteronError, listing, unknown
from alteron.storage.hashing import hash_value

PROJECT_FOLDER = Path("mrs")

_BUILT_IN = "alteron.mrs"
_REGISTRY = "registry.yaml"
# The files that lie beside <mr_id>.csv, and the guards that stand beside relations in reports.
_RESERVED = ("sources", "rejection_log", "must_pass", "must-pass", "accuracy", "class-recall", "negative-flips")


class Entry(Section):
    tasks: tuple[Task, ...]
    change: str
    expectation: Expectation
    severity: Severity
    implementation: str
    language: str = "any"
    default: bool = True
    needs_parse: bool = False
    needs_entities: bool = False
    edits_protected: bool = False
    failure_modes: tuple[str, ...] = ()


class _RegistryFile(Section):
    relations: Mapping[Name, Entry] = {}
    sets: Mapping[Name, tuple[str, ...]] = {}


@dataclass(frozen=True)
class Relation:
    mr_id: str
    entry: Entry
    transform: Callable[[Example, Random], Outcome]
    validate: Callable[[Example, Followup], Skip | None]


@dataclass(frozen=True)
class Registry:
    entries: Mapping[str, Entry]
    sets: Mapping[str, tuple[str, ...]]
    folders: Mapping[str, Path]
    """The folder whose registry declared each relation."""

    def select(self, names: Sequence[str], task: Task) -> list[str]:
        """Resolve ids and set names, in registry order. A set gives those of its relations that suit the task."""
        chosen = set()
        for name in names:
            if name in self.entries:
                if task not in (tasks := self.entries[name].tasks):
                    raise AlteronError(f"The relation {name!r} is for {listing(tasks)}, not {task}. Leave it out.")
                chosen.add(name)
            elif name in self.sets:
                chosen.update(mr_id for mr_id in self.sets[name] if task in self.entries[mr_id].tasks)
            else:
                raise AlteronError(unknown("relation", name, [*self.entries, *self.sets]))
        if not chosen:
            raise AlteronError(f"No relation in {listing(names)} is for the {task} task. Try the set 'default'.")
        return [mr_id for mr_id in self.entries if mr_id in chosen]

    def load(self, mr_id: str) -> Relation:
        entry, folder = self.entries[mr_id], self.folders[mr_id]
        name = ".".join([_package(folder), *PurePosixPath(entry.implementation).with_suffix("").parts])
        try:
            module = importlib.import_module(name)
            return Relation(mr_id, entry, module.transform, getattr(module, "validate", lambda *_: None))
        except (Exception, SystemExit) as error:
            raise AlteronError(
                f"{folder / entry.implementation}: the relation {mr_id!r} does not load ({error!r}). "
                "The file must define transform(example, rng)."
            ) from error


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
        if family := PurePosixPath(entry.implementation).parent.name:
            families[family] = (*families.get(family, ()), mr_id)
    return Registry(entries, {"all": tuple(entries), "default": tuple(entries), **families, **sets}, folders)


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
