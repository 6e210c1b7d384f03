"""Starting a Ray cluster that keeps to loopback, or joining one.

Some of Ray's defaults have no public switch. `patch.object` fails if a name has gone, so a Ray that has moved one of
them does not start at all.
"""

import logging
import os
import signal
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

import psutil

from alteron.errors import AlteronError, excerpt

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_CONNECT_SECONDS = 10
# With the first, Ray takes loopback for its address and binds to that. Without, it asks for the route to a public one.
_OWN_ENVIRONMENT = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}
# A minute after losing the head, Ray would end this process with status 1, which means "blocked".
_NEVER_GIVE_UP = {"RAY_gcs_rpc_server_reconnect_timeout_s": "2000000"}
_OTHER_CLUSTERS = ("RAY_ADDRESS", "RAY_REDIS_ADDRESS", "RAY_JOB_CONFIG_JSON_ENV_VAR", "RAY_RUNTIME_ENV_HOOK")


def require_reachable(address: str) -> None:
    """Fail unless `address` is a HOST:PORT that accepts a connection. Ray itself would keep trying for minutes."""
    try:
        socket.create_connection(_host_and_port(address), _CONNECT_SECONDS).close()
    except (OSError, UnicodeError) as error:
        raise AlteronError(
            f"No Ray cluster answers at {address} ({error}). Check the address, or leave it out for a local cluster."
        ) from error


def require_head() -> None:
    """Stop if the head of the cluster in use has gone. Ray itself would wait for it to come back."""
    import ray

    address = ray.get_runtime_context().gcs_address
    try:
        socket.create_connection(_host_and_port(address), _CONNECT_SECONDS).close()
    except OSError as error:
        raise AlteronError(
            f"The Ray cluster's head at {address} has stopped ({error}). Run again, which goes on from the cached "
            "answers, or use --executor local."
        ) from error


def _host_and_port(address: str) -> tuple[str, int]:
    try:
        parts = urlsplit(f"//{address}")
        if parts.netloc == address and parts.hostname and parts.port:
            return parts.hostname, parts.port
    except ValueError:
        pass
    raise AlteronError(
        f"{excerpt(address)} is not a Ray address. Give the head's HOST:PORT, as `ray start --head` prints it."
    )


@contextmanager
def connected(address: str | None) -> Iterator[None]:
    """Connect to the Ray cluster at `address` for the length of the block or, given None, start one on loopback.

    At the end a cluster that was started here is shut down, and any other is left running. A connection that the
    process has already is used if it is to `address`, and is otherwise an error.
    """
    # Ray puts packages of its own on the path, which would change cache keys.
    with patch.object(sys, "path", list(sys.path)), patch.dict(os.environ, _NEVER_GIVE_UP):
        import ray

    if ray.is_initialized():
        if address != (current := ray.get_runtime_context().gcs_address):
            raise AlteronError(
                f"This process is connected to Ray already. Give ray_address={current!r}, or call ray.shutdown()."
            )
        yield
        return
    # Whatever `log_to_driver` says, Ray would print its notices to standard output, which is the verdict's.
    with patch("ray._private.worker._worker_logs_enabled", False):
        try:
            with ExitStack() as while_starting:
                _init(address, while_starting)
            yield
        finally:
            # A node that has lost its head leaves its agents running.
            nodes = [child for child in psutil.Process().children() if child.name() == "raylet"]
            agents = [agent for node in nodes for agent in node.children(recursive=True)]
            ray.shutdown(wait_for_processes=True)
            for agent in agents:
                with suppress(psutil.Error):
                    agent.kill()


def _init(address: str | None, while_starting: ExitStack) -> None:
    """Call ray.init, with those of its defaults that would reach beyond the cluster overridden while it starts."""
    import ray
    from ray._private import node, ray_constants

    def override(owner: object, name: str, value: object) -> None:
        while_starting.enter_context(patch.object(owner, name, value))

    handler = signal.getsignal(signal.SIGTERM)
    if threading.current_thread() is threading.main_thread() and handler is not None:
        while_starting.callback(signal.signal, signal.SIGTERM, handler)  # Ray's would read as a model's sys.exit
    options: dict[str, Any] = {"logging_level": logging.CRITICAL, "log_to_driver": False}
    try:
        # Under `uv run`, Ray would upload the working directory and install packages on every worker.
        override(ray_constants, "RAY_ENABLE_UV_RUN_RUNTIME_ENV", False)
        if not address or _host_and_port(address)[0] in _LOOPBACK:
            override(ray_constants, "ENABLE_RAY_CLUSTER", False)  # read from the environment at import
        while_starting.enter_context(patch.dict(os.environ, _NEVER_GIVE_UP))
        if address:
            override(ray_constants, "NUM_REDIS_GET_RETRIES", 1)  # each try takes 40 s where the port is not Ray's
        else:
            while_starting.enter_context(patch.dict(os.environ, _OWN_ENVIRONMENT))
            for name in _OTHER_CLUSTERS:
                os.environ.pop(name, None)
            # With the dashboard and usage statistics off, this process would still ask cloud metadata services.
            override(node.Node, "start_api_server", lambda *_, **__: None)
            options |= {"include_dashboard": False, "resources": {"TPU": 0}}  # a TPU is looked up there too
        ray.init(address or "local", **options)
    except Exception as error:
        if not address:
            raise AlteronError(
                f"Ray could not start a local cluster: {last_line(error)} Use --executor local."
            ) from error
        raise AlteronError(
            f"Could not join a Ray cluster at {address}: {last_line(error)} Run this on one of the cluster's nodes, "
            "with the same versions of Ray and Python."
        ) from error


def last_line(error: BaseException) -> str:
    """Return the last line of an error's message, ending in a full stop. Ray's messages hold whole tracebacks."""
    return (str(error).strip() or type(error).__name__).splitlines()[-1].strip().rstrip(".") + "."
