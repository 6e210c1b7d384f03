"""Keeping an accepted model safe: out of the way of the stage that trained it, and in DVC, not git."""

import json
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from alteron.config.params import Params
from alteron.config.schema import Name, Section, parse
from alteron.errors import AlteronError
from alteron.pipeline.init.merge import read_mapping
from alteron.pipeline.init.repository import Repository, belongs_in_dvc
from alteron.pipeline.tracked import overlap
from alteron.run import layout


class _Flag(Section):
    name: Name


@dataclass(frozen=True)
class Handover:
    """The names that follow from accepting a candidate. Where they differ, its folder is copied to the new one."""

    accepted: str
    next_candidate: str
    stage: str | None = None
    """The stage that writes the candidate, if its folder follows `${candidate}`."""
    to_track: Sequence[Path] = ()
    """What DVC must be given of the accepted version."""


def plan_handover(params: Params, name: str | None, taken: Sequence[str]) -> Handover:
    """Return under which name the candidate is accepted, and what the candidate is called afterwards.

    A stage must never write the accepted folder. If it always writes the same one, the accepted version is a copy,
    called `name` or by the next number. If it writes models/${candidate}, the candidate moves on to the next number.
    `taken` holds the names that the ledger has.
    """
    repository, candidate, folder = Repository.discover(), params.candidate, layout.model(params.candidate)
    outputs = [out for out in repository.outputs if overlap(out, folder)]
    if above := [out for out in outputs if not out.is_relative_to(folder)]:
        raise AlteronError(
            f"A stage writes all of {above[0]}, accepted versions included. Have it write only {folder}."
        )
    if (
        name
        and name != candidate
        and (layout.model(parse(_Flag, {"name": name}, "--as").name).exists() or name in taken)
    ):
        raise AlteronError(f"--as: {name} is a version already. Choose another name.")
    stage = repository.stage_writing(folder)
    if stage and _follows_candidate(stage) and name in (None, candidate):
        return Handover(candidate, _next_name(candidate, taken), stage, outputs)
    if stage and name == candidate:
        raise AlteronError(f"--as: the stage {stage!r} would train over {folder}. Choose another name.")
    accepted = name or (_next_name(params.baseline, taken) if stage else candidate)
    parts = [out.relative_to(folder) for out in outputs]
    if not parts and (belongs_in_dvc(folder, repository) or (accepted != candidate and repository.in_dvc(folder))):
        parts = [Path()]
    return Handover(accepted, candidate, to_track=[layout.model(accepted) / part for part in parts])


def _follows_candidate(stage: str) -> bool:
    definition = read_mapping(layout.PIPELINE)["stages"].get(stage) or {}
    return "${candidate}" in json.dumps(definition.get("outs"), default=str)


def _next_name(version: str, taken: Sequence[str]) -> str:
    """Return the first free name that counts on from a version's: v3 after v2, and first-2 after first."""
    numbered = re.fullmatch(r"(.*?)(\d+)", version)
    stem, digits = numbered.groups() if numbered else (f"{version}-", "1")
    names = (f"{stem}{number:0{len(digits)}}" for number in count(int(digits) + 1))
    return next(name for name in names if name not in taken and not layout.model(name).exists())


def copy_model(source: str, target: str) -> None:
    """Copy one version's folder to another's, without DVC's and git's notes on the files in it."""
    litter = shutil.ignore_patterns("__pycache__", "*.dvc", ".gitignore")
    shutil.copytree(layout.model(source), layout.model(target), ignore=litter, copy_function=shutil.copy)


@contextmanager
def accepted_copy(candidate: str, accepted: str) -> Iterator[None]:
    """Give the accepted version its folder if that is not the candidate's, and remove it again if the block fails."""
    if accepted == candidate:
        yield
        return
    try:
        copy_model(candidate, accepted)
        yield
    except BaseException:
        shutil.rmtree(layout.model(accepted), ignore_errors=True)
        raise
