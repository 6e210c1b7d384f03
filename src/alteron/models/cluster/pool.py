"""A pool of Ray actors. Ray places them, restarts one that dies, and runs its task again."""

import os
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from time import monotonic, sleep
from typing import Any

from alteron.console import say
from alteron.errors import AlteronError
from alteron.models.backends.recipe import PLAIN_VARIABLE
from alteron.models.cluster.connection import connected, last_line, require_head
from alteron.models.placement import Capacity

_RETRIES = 3  # of one shard, after its worker has died
_PATIENCE = 120  # seconds for Ray to find room for a worker and start it
_POLL, _HEARTBEAT = 0.05, 1
_THREAD_VARIABLES = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS")


@dataclass(eq=False)
class _ActorHandle:
    """The driver's handle on one Ray actor, with its last known state."""

    handle: Any
    seen_alive: float = field(default_factory=monotonic)
    state: int | None = None

    def is_alive(self) -> bool:
        """Tell whether the actor can be given a task, and warn if Ray has begun to restart it.

        No public call tells a busy actor from one that waits for room.
        """
        from ray.core.generated.gcs_pb2 import ActorTableData

        before, self.state = self.state, self.handle._get_local_state()
        if self.state == ActorTableData.RESTARTING and self.state != before:
            say("A worker died. Ray is restarting it.", "yellow")
        # One that is dead for good counts, since a task given to it fails at once and says why.
        if alive := self.state in (ActorTableData.ALIVE, ActorTableData.DEAD):
            self.seen_alive = monotonic()
        return alive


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

        busy: dict[Any, tuple[_ActorHandle, Any]] = {}
        waiting: list[Any] = []
        finished: list[tuple[Any, Any]] = []
        last_progress, head_seen = monotonic(), 0.0
        while True:
            if monotonic() > head_seen + _HEARTBEAT:
                require_head()
                head_seen = monotonic()
            while len(waiting) + len(busy) < self.capacity.workers and (shard := next(shards, None)):
                waiting.append(shard)
            while len(self._actors) < len(waiting) + len(busy):
                self._actors.append(self._start_actor(worker))
            taken = {actor for actor, _ in busy.values()}
            for actor in self._actors:
                if actor.is_alive() and waiting and actor not in taken:
                    shard = waiting.pop(0)
                    busy[actor.handle.run.remote(job, shard.payload)] = actor, shard
            yield from finished  # only now, so that no worker idles while the caller stores them
            if not (waiting or busy):
                return
            if finished or any(actor.is_alive() for actor in self._actors):
                last_progress = monotonic()
            elif monotonic() > last_progress + _PATIENCE:
                raise AlteronError(
                    f"Ray found no room for a worker in {_PATIENCE} s. See what holds the cluster with `ray status`."
                )
            for task, (actor, _) in list(busy.items()):
                if not actor.is_alive() and monotonic() > actor.seen_alive + _PATIENCE:  # its node has gone
                    ray.kill(actor.handle)
                    self._actors.remove(actor)
                    waiting.append(busy.pop(task)[1])
            if not busy:
                sleep(_POLL)
            done = ray.wait(list(busy), timeout=_POLL)[0] if busy else []
            finished = [(busy.pop(task)[1], _result(task)) for task in done]

    def _start_actor(self, worker: type) -> _ActorHandle:
        import ray

        capacity = self.capacity
        variables = dict.fromkeys(_THREAD_VARIABLES, str(capacity.threads))
        actor_class: Any = ray.remote(worker)
        handle = actor_class.options(
            num_cpus=capacity.threads,
            num_gpus=capacity.gpus,
            max_restarts=-1,
            max_task_retries=_RETRIES,
            runtime_env={"env_vars": variables | {PLAIN_VARIABLE: os.environ.get(PLAIN_VARIABLE, "0")}},
        ).remote()
        handle.__ray_ready__.remote()  # Ray reports an actor's state only to those who have called it
        return _ActorHandle(handle)


def _result(task: Any) -> Any:
    """Return a finished task's result, or fail with the reason why its worker could not give one."""
    import ray
    from ray.exceptions import ActorDiedError, ActorUnavailableError, OutOfMemoryError, RayError

    try:
        return ray.get(task)
    except RayError as error:
        never_started = isinstance(error, ActorDiedError) and error.actor_init_failed
        if isinstance(error, ActorDiedError | ActorUnavailableError | OutOfMemoryError) and not never_started:
            raise AlteronError(
                f"A Ray worker died on each of {_RETRIES + 1} tries of the same inputs. The model may crash on them, "
                "or the cluster may be failing or short of memory. Run with --executor local to see which."
            ) from error
        raise AlteronError(
            f"A Ray worker failed: {last_line(error)} Install the same Alteron and libraries on every node."
        ) from error
