"""Where a snapshot's inference runs: in this process, or on Ray."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from alteron.errors import AlteronError, require_extra, unknown
from alteron.models.cluster.connection import require_reachable
from alteron.models.cluster.pool import RayCluster
from alteron.models.placement import Cluster

_EXECUTOR_VARIABLE, _ADDRESS_VARIABLE = "ALTERON_EXECUTOR", "ALTERON_RAY_ADDRESS"

_EXECUTORS = ("local", "ray")


@contextmanager
def open_executor(executor: str | None = None, ray_address: str | None = None) -> Iterator[Cluster | None]:
    """Yield a cluster for the executor "ray", or None for "local", which is the default.

    The cluster connects when it is first needed, and is let go when the block ends. What is not given comes from
    ALTERON_EXECUTOR and ALTERON_RAY_ADDRESS, on which no stage of DVC depends.
    """
    chosen = executor or os.environ.get(_EXECUTOR_VARIABLE) or "local"
    if chosen not in _EXECUTORS:
        origin = "" if executor else f"{_EXECUTOR_VARIABLE}: "
        raise AlteronError(origin + unknown("executor", chosen, _EXECUTORS))
    if chosen == "local":
        if ray_address:
            raise AlteronError("A Ray address was given, but the executor is local. Add --executor ray.")
        yield None
        return
    require_extra("ray", "--executor ray", "ray")
    if address := ray_address or os.environ.get(_ADDRESS_VARIABLE) or None:
        require_reachable(address)
    with ExitStack() as at_the_end:
        yield RayCluster(address, at_the_end)
