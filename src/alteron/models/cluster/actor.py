"""What runs in a Ray worker. It answers nothing before it has shown that it holds the driver's model."""

import os
import pickle
import socket
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from alteron.errors import AlteronError, excerpt, listing
from alteron.models.backends.host import model_errors
from alteron.models.identity import fingerprint
from alteron.models.local import LocalBackend
from alteron.models.provenance import ABSENT
from alteron.models.reads import FileStates, changed_files
from alteron.models.spec import ModelSpec
from alteron.models.worker.process import WorkerDiedError
from alteron.models.worker.protocol import Access
from alteron.storage.code import hash_code
from alteron.task.inputs import Texts
from alteron.task.output import Output


@dataclass(frozen=True)
class Job:
    """A model as the driver has it: what a worker must load, and what it must match before it may answer."""

    spec: ModelSpec
    batch_size: int | None
    fingerprint: str
    software: Mapping[str, str]
    reads: FileStates
    answers: Mapping[Texts, Output]
    """The driver's, to a few inputs. They show what no hash can, such as a loader that reads its environment."""


@dataclass(frozen=True)
class Parcel:
    """What is sent with each shard: a reference to a pickled `Job`, which a worker fetches and loads only once."""

    key: str
    directory: str
    spec: ModelSpec
    """Without a live model."""
    job: list[Any]
    """One reference into Ray's object store. Ray would fetch a bare one for every shard."""


def software(local: LocalBackend) -> dict[str, str]:
    """Return the versions that must be the same on every node."""
    return local.environment.libraries | {"Alteron's code": hash_code("alteron.models")[:12]}


class Actor:
    """One Ray worker. It loads each model when it first gets a shard of it, and keeps it.

    It holds both of `check`'s models, each in its own process, so that neither waits for the other's GPU.
    """

    def __init__(self) -> None:
        self._models: dict[str, tuple[Job, LocalBackend]] = {}

    def run(self, parcel: Parcel, inputs: list[Any]) -> tuple[list[Any], dict[str, Access]] | AlteronError:
        """Return the answers to a shard of token sequences or of texts, in order, and the files that the model touched.

        An error is returned, since Ray would wrap one that was raised. If the model's process dies, so does the actor.
        """
        try:
            with model_errors():
                if parcel.key not in self._models:
                    self._models[parcel.key] = _load(parcel)
                job, local = self._models[parcel.key]
                if local.description.batch_limits:
                    return list(local.runner.ask("classify", inputs, job.batch_size)), local.runner.accesses
                answers = dict(local.predict(inputs, job.batch_size))
                return [answers[texts] for texts in inputs], local.runner.accesses
        except WorkerDiedError:
            os._exit(1)  # the pool then gives the same inputs to another actor
        except AlteronError as error:
            return error


def _load(parcel: Parcel) -> tuple[Job, LocalBackend]:
    """Load a parcel's model. Fail unless its files, its software and its answers are the same as the driver's."""
    import ray

    with suppress(OSError):  # a model from the hub needs no folder
        os.chdir(parcel.directory)
    _require_files(parcel)
    job: Job = pickle.loads(ray.get(parcel.job[0]))
    identity, local = fingerprint(job.spec, None), LocalBackend(job.spec)
    _require_software(job, local)
    if commit := local.description.commit:
        identity = fingerprint(job.spec, commit)
    present = {path: state for path, state in job.reads.items() if state != ABSENT}
    if identity != job.fingerprint or changed_files(present):
        raise AlteronError(
            f"{_here()} has other model files than this process loaded. Give every node the same files, "
            "and change none during a run."
        )
    _require_answers(job, local)
    return job, local


def _here() -> str:
    return f"The Ray worker on {socket.gethostname()}"


def _require_files(parcel: Parcel) -> None:
    spec = parcel.spec
    for path in (spec.folder, spec.loader_file, *spec.dependencies):
        if path and not (place := parcel.directory / path).exists():
            raise AlteronError(f"{_here()} cannot see {place}. Mount or copy it to that path on every node.")


def _require_software(job: Job, local: LocalBackend) -> None:
    ours, theirs = software(local), job.software
    # A library that the driver lacks played no part in its model.
    if differing := [name for name in theirs if ours.get(name) != theirs[name]]:
        versions = listing(f"{name} ({ours.get(name, 'missing')}, not {theirs[name]})" for name in differing)
        raise AlteronError(f"{_here()} differs in {versions}. Install the same on every node.")


def _require_answers(job: Job, local: LocalBackend) -> None:
    answers = dict(local.predict(list(job.answers), job.batch_size)) if job.answers else {}
    for texts, expected in job.answers.items():
        if not answers[texts].agrees_with(expected):
            raise AlteronError(
                f"{_here()} loaded a {job.spec.version} that answers {excerpt(texts[0])} differently than the one "
                "loaded here. Make loading repeatable, with the same environment and hardware on every node, "
                "or use --executor local."
            )
