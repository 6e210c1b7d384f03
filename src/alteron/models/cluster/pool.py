"""A pool of Ray actors. Ray places them, and the shard of one that is lost goes to another.

Ray's own retries are not used. They are spent within seconds on a node that has gone, before Ray knows that it has.
"""

import os
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from time import monotonic
from typing import Any

from alteron.console import say
from alteron.errors import AlteronError
from alteron.models.backends.recipe import PLAIN_VARIABLE
from alteron.models.cluster.connection import connected, last_line, require_head
from alteron.models.placement import Capacity

_RETRIES = 3  # of one shard, after its worker has died
_PATIENCE = 120  # seconds for Ray to find room for a worker and start it
_HEARTBEAT = 1  # second
_THREAD_VARIABLES = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS")


class _WorkerLostError(Exception):
    """A worker died, or cannot be reached."""


@dataclass(eq=False)
class _ActorHandle:
    """The driver's handle on one Ray actor."""

    handle: Any
    greeting: Any = None
    """A call that the actor must answer before it gets a shard. None once it has."""

    def greet(self) -> None:
        """Hold shards back until the actor shows that it is running."""
        self.greeting = self.greeting or self.handle.__ray_ready__.remote()


@dataclass
class _Task:
    """A shard, and the number of workers that were lost while they had it."""

    shard: Any
    losses: int = 0


class RayCluster:
    """A pool of Ray actors. It connects when first needed, and starts actors only while there are shards for them."""

    def __init__(self, address: str | None, at_the_end: ExitStack) -> None:
        self.address = address
        self._at_the_end = at_the_end
        self._actors: list[_ActorHandle] = []

    @cached_property
    def capacity(self) -> Capacity:
        """The workers for which the living nodes have room. The first use joins or starts the cluster."""
        self._at_the_end.enter_context(connected(self.address))
        import ray

        self._at_the_end.callback(lambda: [ray.kill(actor.handle) for actor in self._actors])
        return Capacity.of([node["Resources"] for node in ray.nodes() if node["Alive"]])

    def run(self, worker: type, job: object, shards: Iterator[Any]) -> Iterator[tuple[Any, Any]]:
        """Yield each shard with the result of `worker().run(job, shard.payload)`, as they finish."""
        import ray

        busy: dict[Any, tuple[_ActorHandle, _Task]] = {}
        waiting: list[_Task] = []
        finished: list[tuple[Any, Any]] = []
        last_busy, head_seen = monotonic(), 0.0
        while True:
            if monotonic() > head_seen + _HEARTBEAT:
                require_head()
                head_seen = monotonic()
            while len(waiting) + len(busy) < self.capacity.workers and (shard := next(shards, None)):
                waiting.append(_Task(shard))
            while len(self._actors) < len(waiting) + len(busy):
                self._actors.append(self._start_actor(worker))
            taken = {actor for actor, _ in busy.values()}
            for actor in self._actors:
                if waiting and actor.greeting is None and actor not in taken:
                    given = waiting.pop(0)
                    busy[actor.handle.run.remote(job, given.shard.payload)] = actor, given
            yield from finished  # only now, so that no worker idles while the caller stores them
            if not (waiting or busy):
                return
            if busy or finished:
                last_busy = monotonic()
            elif monotonic() > last_busy + _PATIENCE:
                raise AlteronError(
                    f"Ray found no room for a worker in {_PATIENCE} s. See what holds the cluster with `ray status`."
                )

            finished = []
            greeted = {actor.greeting: actor for actor in self._actors if actor.greeting is not None}
            for call in ray.wait([*busy, *greeted], timeout=_HEARTBEAT)[0]:
                actor, task = busy.pop(call) if call in busy else (greeted[call], None)
                try:
                    result = _result(call)
                except _WorkerLostError:
                    self._drop(actor)
                    if task:
                        waiting.insert(0, _for_another_try(task))
                    continue
                if task:
                    finished.append((task.shard, result))
                else:
                    actor.greeting = None

    def _drop(self, lost: _ActorHandle) -> None:
        """Forget a lost actor. Others may have gone with its node, so each must answer before it gets a shard."""
        import ray

        ray.kill(lost.handle)
        self._actors = [actor for actor in self._actors if actor is not lost]
        for actor in self._actors:
            actor.greet()

    def _start_actor(self, worker: type) -> _ActorHandle:
        import ray

        capacity = self.capacity
        variables = dict.fromkeys(_THREAD_VARIABLES, str(capacity.threads))
        actor_class: Any = ray.remote(worker)
        handle = actor_class.options(
            num_cpus=capacity.threads,
            num_gpus=capacity.gpus,
            runtime_env={"env_vars": variables | {PLAIN_VARIABLE: os.environ.get(PLAIN_VARIABLE, "0")}},
        ).remote()
        actor = _ActorHandle(handle)
        actor.greet()
        return actor


def _for_another_try(task: _Task) -> _Task:
    """Count the loss of a task's worker, and fail if the task has had all its tries."""
    if task.losses == _RETRIES:
        raise AlteronError(
            f"A Ray worker died on each of {_RETRIES + 1} tries of the same inputs. The model may crash on them, "
            "or the cluster may be failing or short of memory. Run with --executor local to see which."
        )
    say("A worker died. Its inputs go to another.", "yellow")
    return _Task(task.shard, task.losses + 1)


def _result(call: Any) -> Any:
    """Return a finished call's result. Raise _WorkerLostError if its worker is gone, and fail if it could not start."""
    import ray
    from ray.exceptions import ActorDiedError, ActorUnavailableError, OutOfMemoryError, RayError

    try:
        return ray.get(call)
    except RayError as error:
        never_started = isinstance(error, ActorDiedError) and error.actor_init_failed
        if isinstance(error, ActorDiedError | ActorUnavailableError | OutOfMemoryError) and not never_started:
            raise _WorkerLostError from error
        raise AlteronError(
            f"A Ray worker failed: {last_line(error)} Install the same Alteron and libraries on every node."
        ) from error
