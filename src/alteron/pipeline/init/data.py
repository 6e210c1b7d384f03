"""Planning the copy of each DATA argument in data/sources."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

from alteron.errors import AlteronError, listing
from alteron.pipeline.init.plan import Plan
from alteron.run import layout
from alteron.sources.folders import holds_classes, is_listed, listed_paths
from alteron.sources.formats import SUFFIXES
from alteron.sources.hub import hub_name, read_hub
from alteron.sources.rows import value_of
from alteron.sources.text import format_suffix, unpacked_name


def place_data(data: Sequence[Path | str], plan: Plan) -> list[Path]:
    """Plan to put each data set in data/sources, and return where each will be. One that is there already stays.

    A string names a data set on the hub.
    """
    names = [item.resolve().name for item in data if isinstance(item, Path)]
    places = []
    for item in data:
        if isinstance(item, str):
            places.append(_save_rows(item, plan))
        elif (within := Path(os.path.relpath(item))).is_relative_to(layout.SOURCES):
            places.append(within)
        else:
            source = item.resolve()
            folder = layout.SOURCES / source.parent.name if names.count(source.name) > 1 else layout.SOURCES
            places.append(_copy(item, folder / (item.name if item.is_file() else source.name), plan))
        _require_readable(item, places[-1])
    return places


def _require_readable(item: Path | str, place: Path) -> None:
    """Fail if the corpus stage would skip the data set or read it in another way, which would shrink the gate."""
    if not all(is_listed(Path(part)) for part in place.parts):
        raise AlteronError(f"{item}: the pipeline skips hidden files and notes in {layout.SOURCES}. Rename it.")
    if isinstance(item, Path) and item.is_dir() and not holds_classes(item):
        raise AlteronError(f"{item}: the pipeline needs two classes' folders or more, with several files in each.")


def _save_rows(name: str, plan: Plan) -> Path:
    """Plan to save a hub data set as JSON Lines, and return the path. The hub's copy can change; a corpus must not."""
    table = read_hub(name)
    path = layout.SOURCES / f"{hub_name(name).replace('/', '-')}.jsonl"
    rows = (
        json.dumps(dict(zip(table.header, map(value_of, cells), strict=True)), default=str) + "\n"
        for _, cells in table.rows
    )
    plan.create(path, "".join(rows).encode())
    return path


def _copy(source: Path, target: Path, plan: Plan) -> Path:
    """Plan to copy a file, or a folder of classes, and return the path of the copy."""
    if source.is_file():
        # A file of any other suffix is read as separated text, which in data/sources its name must say.
        if format_suffix(target) not in SUFFIXES:
            name = unpacked_name(target).name
            target = target.with_name(f"{name}.txt{target.name.removeprefix(name)}")
        plan.create(target, source)
    else:
        for folder in filter(Path.is_dir, listed_paths(source)):
            for file in listed_paths(folder):
                plan.create(target / file.relative_to(source), file)
    return target


def require_no_strays(places: Sequence[Path]) -> None:
    """Fail if data/sources holds a data set outside `places`, since everything there joins the corpus."""
    held = layout.source_files(None) if layout.SOURCES.is_dir() and listed_paths(layout.SOURCES) else []
    if strays := [str(path) for path in held if not any(path.is_relative_to(place) for place in places)]:
        raise AlteronError(
            f"{listing(strays)}: the pipeline reads everything in {layout.SOURCES}. Give it as data too, or move it."
        )
