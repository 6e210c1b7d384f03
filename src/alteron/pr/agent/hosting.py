"""Runs generated tests inside the project's own pytest run, each in place of the body of the test that it came from.

So it has that test's fixtures, parameters, patches, class and event loop, from the project's own plug-ins.
"""

from __future__ import annotations

import gc
import inspect
import json
import sys
from collections.abc import Callable
from functools import partial
from types import CodeType
from typing import Any

import pytest

from .forks import Channel, run_test_in_a_fork
from .project import Project, start
from .running import attempt, to_its_end, warm_up
from .session import run_session
from .tracing import Tracer

_HOOK = "__alteron__"
_NOT_RUN = {"was_run": False}


class Host:
    """A pytest plug-in that, once the tests are collected, answers jobs in place of running them."""

    def __init__(self, project: Project, channel: Channel) -> None:
        self._project, self._channel = project, channel
        self._items: dict[str, pytest.Item] = {}

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        """Serve until the input ends. A case whose id differs from run to run is stood in for by its first sibling."""
        self._items = {item.nodeid.partition("[")[0]: item for item in reversed(session.items)}
        self._items |= {item.nodeid: item for item in session.items}
        warm_up(self._project)
        gc.freeze()
        self._channel.serve(self.answer)
        return True

    def answer(self, job: dict[str, Any]) -> bytes:
        """Run a job's generated tests, which all have one host, and return their outcomes under "outcomes"."""
        item = self._items.get(job["host"]) or self._items.get(job["host"].partition("[")[0])
        if item is None:
            return b"{}\n"
        return run_test_in_a_fork(
            self._project, self._channel, partial(self._run_all, item, job["jobs"]), job["seconds"]
        )

    def _run_all(self, item: Any, jobs: list[dict[str, Any]]) -> dict[str, Any]:
        """Run each job in a fork. Fixtures that outlive a test, such as a trained model, are set up once for all."""

        async def nothing(_: object) -> None:
            pass

        _run_with_body(item, nothing, item.parent)
        forks = (
            run_test_in_a_fork(self._project, self._channel, partial(self._run, item, job), job["seconds"])
            for job in jobs
        )
        outcomes = list(map(json.loads, forks))
        _run_with_body(item, nothing, None)
        return {"outcomes": outcomes}

    def _run(self, item: Any, job: dict[str, Any]) -> dict[str, Any]:
        """Run one generated test in an item's place. The lines that its fixtures run count as its own."""
        reply: dict[str, Any] = {}
        tracer = Tracer(self._project)

        async def body(arguments: dict[str, Any]) -> None:
            tracer.__exit__()
            namespace = inspect.unwrap(item.function).__globals__ | arguments
            reply.update(await attempt(self._project, job, namespace, tracer))

        with tracer:
            _run_with_body(item, body, item.parent)
        return reply or _NOT_RUN


def _run_with_body(item: Any, body: Callable[[dict[str, Any]], Any], kept: pytest.Collector | None) -> None:
    """Have pytest run an item with `body` in place of its function's own, which is given that function's arguments.

    The fixtures of `kept`, and of all above it, are not torn down.
    """
    function = inspect.unwrap(item.function)
    is_asynchronous = inspect.iscoroutinefunction(function)
    function.__code__ = _calling_the_hook(function, is_asynchronous)
    function.__globals__[_HOOK] = body if is_asynchronous else lambda arguments: to_its_end(body(arguments))
    item.ihook.pytest_runtest_protocol(item=item, nextitem=kept)


def _calling_the_hook(function: Any, is_asynchronous: bool) -> CodeType:
    """Return code with a function's parameters and free variables, which only hands its arguments to the hook."""
    declared = inspect.signature(function).parameters.values()
    parameters = inspect.Signature([inspect.Parameter(each.name, each.kind) for each in declared])
    free, (define, call) = (
        ", ".join(function.__code__.co_freevars),
        ("async ", "await ") if is_asynchronous else ("", ""),
    )
    text = f"def outer({free}):\n {define}def test{parameters}:\n  [{free}]\n  {call}{_HOOK}(locals())\n return test"
    made: dict[str, Any] = {}
    exec(text, made)
    code: CodeType = made["outer"](*function.__code__.co_freevars).__code__
    return code


def main() -> None:
    """Collect the test files that the command line names after the settings, and answer jobs until the input ends."""
    _, settings, *files = sys.argv
    del sys.argv[1:]
    channel, project = Channel(), start(settings)
    host = Host(project, channel)
    run_session(project, ["--capture=no", *files], host, lambda: None)
    channel.serve(host.answer)  # if pytest did not get as far as that


if __name__ == "__main__":
    main()
