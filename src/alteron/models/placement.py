"""What the rest of this package knows of a cluster. `cluster/` provides one, on Ray."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Protocol

from alteron.errors import AlteronError

_MOST_THREADS = 4  # more gain little on one batch, and fewer mean more copies of the model


@dataclass(frozen=True)
class Capacity:
    """How many workers a cluster has room for, and the threads and GPUs that each one gets."""

    workers: int
    threads: int
    gpus: int
    """Of each worker."""

    @classmethod
    def of(cls, nodes: list[dict[str, float]]) -> "Capacity":
        """Divide nodes, each given by its Ray resources, among workers of up to four threads.

        If any node has a GPU, there is one worker a GPU, and nodes without are not used. Fail if no node has a CPU.
        """
        usable = [(int(node["CPU"]), int(node.get("GPU", 0))) for node in nodes if node.get("CPU", 0) >= 1]
        if not usable:
            raise AlteronError("The Ray cluster has no CPU to run a worker on. Add a node that has, and run again.")
        if with_gpus := [(cpus, min(cpus, gpus)) for cpus, gpus in usable if gpus]:
            threads = min(_MOST_THREADS, *(cpus // gpus for cpus, gpus in with_gpus))
            return cls(sum(gpus for _, gpus in with_gpus), threads, 1)
        cores = [cpus for cpus, _ in usable]
        threads = max(1, min(_MOST_THREADS, sum(cores) // 2, *cores))
        return cls(sum(cpus // threads for cpus in cores), threads, 0)


class Cluster(Protocol):
    """Machines that can run a model's shards, in place of this process."""

    address: str | None
    """The HOST:PORT of a cluster that is joined. None for one that is started on this machine."""

    @property
    def capacity(self) -> Capacity:
        """The workers for which the cluster has room. The first use connects to it."""

    def run(self, worker: type, job: object, shards: Iterator[Any]) -> Iterator[tuple[Any, Any]]:
        """Yield each shard with the result of `worker().run(job, shard.payload)`, as they finish."""
