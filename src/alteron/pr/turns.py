"""Sharing a budget fairly between several sources of tests."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import TypeVar

T = TypeVar("T")


def in_turn(groups: Iterable[Iterable[T]]) -> Iterator[T]:
    """Yield the first item of each group, then the second of each, and so on, without any that is None.

    Running out of budget then costs every group alike.
    """
    return (each for row in zip_longest(*groups) for each in row if each is not None)
