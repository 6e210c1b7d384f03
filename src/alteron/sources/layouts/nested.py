"""Dotted names, which make columns of what lies within a cell's lists and objects."""

from collections.abc import Iterable
from dataclasses import replace
from functools import reduce

from alteron.sources.labels.column import decode
from alteron.sources.names import plain_name
from alteron.sources.rows import RawTable, as_cell, collect_rows


def with_nested_columns(table: RawTable, names: Iterable[str]) -> RawTable:
    """Return a table with a column added for each dotted name that leads into its lists and objects."""
    for name in names:
        outer, dot, path = name.partition(".")
        header = list(map(plain_name, table.header))
        if dot and plain_name(name) not in header and plain_name(outer) in header:
            at = header.index(plain_name(outer))
            values = [reduce(_step, path.split("."), decode(cells[at])) for _, cells in table.rows]
            if any(value is not None for value in values):
                width = len(table.header)
                rows = (
                    (n, [*cells[:width], as_cell(value)]) for (n, cells), value in zip(table.rows, values, strict=True)
                )
                table = replace(table, header=[*table.header, name], rows=collect_rows(table.path, rows, table.unit))
    return table


def _step(value: object, key: str) -> object:
    """Return what a dict has under a key, or a list at an index from 0, or else what each of its items has."""
    if isinstance(value, dict):
        return next((each for name, each in value.items() if plain_name(str(name)) == plain_name(key)), None)
    if not isinstance(value, list):
        return None
    if key.isdecimal():
        return value[int(key)] if int(key) < len(value) else None
    return [found for item in value if (found := _step(item, key)) is not None]
