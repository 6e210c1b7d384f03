"""What a model's answers rested on, besides the files in its fingerprint."""

import re
from collections.abc import Mapping
from typing import Literal

from pydantic import BaseModel, ConfigDict

Stability = Literal["stable", "batch-dependent", "random"]

# States of a file that stand in place of a hash.
ABSENT, WRITTEN = "absent", "written by the model"


class Provenance(BaseModel):
    """What a model's answers rested on besides its fingerprint: its commit, its packages, and the files it read.

    Kept with a snapshot, so that a later run can tell without the model whether the answers still hold.
    """

    model_config = ConfigDict(frozen=True, defer_build=True)

    commit: str | None = None
    """For a model from the hub."""
    folder: dict[str, str] | None = None
    """The state of each file in its own folder."""
    environment: str | None = None
    """The hash of the packages that the model ran with."""
    reads: dict[str, str] = {}
    """The state of each other file that it read or looked for."""
    left_as: str | None = None
    """Its fingerprint after the run, if it wrote into its own files."""


def repeats_itself(stability: Stability, batch_size: int | None) -> bool:
    """Tell whether a model of this stability, run with this batch size, always gives an input the same output."""
    return stability == "stable" or (stability == "batch-dependent" and batch_size == 1)


def changed_in_folder(was: Mapping[str, str], now: Mapping[str, str]) -> list[str]:
    """Return the files that differ between two states of a model's folder, apart from the model's own output."""

    def without_numbers(name: str) -> str:  # a log's name may hold the time
        return re.sub(r"\d+", "0", name)

    output = {without_numbers(name) for name, state in (*was.items(), *now.items()) if state == WRITTEN}
    differing = (name for name in was.keys() | now.keys() if was.get(name) != now.get(name))
    return sorted(name for name in differing if without_numbers(name) not in output)
