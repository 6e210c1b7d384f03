"""Running one generated test or reproducer, in a process that ends with it."""

from __future__ import annotations

import ast
import os
import pickle
import re
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator, Mapping, MutableSequence, Set
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from .guard import forbid_programs
from .observe import Observer, noise
from .project import Project
from .survey import describe
from .tracing import Tracer

STREAMS = {"<stdout>": 1, "<stderr>": 2}
_LONGEST_PICKLE, _MOST_OUTPUT = 4000, 1500
_TEMPORARY = re.compile("tmp.{8}")


def warm_up(project: Project) -> None:
    """Fill the caches and make the imports that each fork would otherwise repeat, which is slower than most tests."""
    for module in list(sys.modules.values()):
        project.file(getattr(module, "__file__", None) or "")
    noise(project)
    if project.settings["asynchronous"]:
        import_module("asyncio")


def run(project: Project, job: dict[str, Any]) -> dict[str, Any]:
    """Run a generated test's statements, and return its error or its facets, its time, and the lines that ran.

    The last statement binds `result`. The job's `only` asks for one facet, untraced, as a reproducer would see it.
    """
    if project.settings["guarded"]:
        forbid_programs()
    warnings.simplefilter("ignore")
    scratch = tempfile.tempdir = str(Path.cwd())
    namespace = vars(sys.modules.setdefault("__test__", ModuleType("__test__")))
    namespace["stack"] = ExitStack()
    reply: dict[str, Any] = {}
    output: dict[str, str] = {}
    error, tracer = None, Tracer(project)
    with nullcontext() if job["only"] else tracer:
        started = time.process_time()
        try:
            for at, statement in enumerate(job["statements"]):
                reply["at"] = at
                with _captured(output) if at == len(job["statements"]) - 1 else nullcontext():
                    exec(compile(statement, "<test>", "exec", dont_inherit=True), namespace)
        except BaseException as raised:  # noqa: BLE001
            error = raised
        reply["seconds"] = time.process_time() - started
        observer = Observer(project, namespace, scratch)
        if error:
            reply["error"] = observer.error(error)
        elif job["only"] in output:
            observer.look(job["only"], lambda: output[job["only"]], 0)
        elif job["only"]:
            observer.evaluate(job["only"])
        else:
            if job["describe"]:
                reply["pickles"] = _pickles(project, namespace, job["variables"])
            _observe(observer, project, namespace, job["variables"], output)
    if job["describe"]:
        reply["callees"] = dict(_callees(project, namespace, job["statements"]))
    return {**reply, "facets": observer.facets, "arcs": sorted(tracer.arcs)}


def run_pytest(_: Project, job: dict[str, Any]) -> dict[str, Any]:
    """Write the job's text to a test file, run pytest on it as a user would, and return the exit status."""
    import pytest

    Path("test_reproducer.py").write_text(job["text"], "utf-8")
    return {"status": int(pytest.main([*job["options"], "test_reproducer.py"]))}


def _observe(
    observer: Observer, project: Project, namespace: dict[str, Any], variables: list[str], output: dict[str, str]
) -> None:
    """Record the facets of a test's result, its output, its variables and the files that it wrote."""
    observer.look("result", lambda: namespace["result"])
    for name, text in output.items():
        observer.look(name, text.__str__, 0)
    for name in variables:  # the arguments and the receiver, which the call may have changed
        value = namespace.get(name)
        if isinstance(value, (Mapping, MutableSequence, Set)) or project.classes(type(value)) or _is_array(value):
            observer.look(name, lambda name=name: namespace[name], 3)  # type: ignore[misc]
        elif isinstance(value, Path):
            observer.look_at_files(name, value)
    written = [each.name for each in Path().iterdir()]
    if written and not any(map(_TEMPORARY.fullmatch, written)):  # such a name differs on each side
        observer.look_at_files("pathlib.Path()", Path())
    observer.probe()


def _is_array(value: object) -> bool:
    return hasattr(type(value), "__array__")


@contextmanager
def _captured(output: dict[str, str]) -> Iterator[None]:
    """Put into `output` what the block writes to standard output and standard error."""
    files = {}
    for name, descriptor in STREAMS.items():
        _flush()
        files[name] = tempfile.TemporaryFile()  # noqa: SIM115
        os.dup2(files[name].fileno(), descriptor)
    yield
    _flush()
    for name, file in files.items():
        file.seek(0)
        output[name] = file.read(_MOST_OUTPUT).decode(errors="replace")


def _flush() -> None:
    for stream in sys.__stdout__, sys.__stderr__:
        if stream and not stream.closed:
            stream.flush()


def _pickles(project: Project, namespace: dict[str, Any], variables: list[str]) -> dict[str, str]:
    """Return the pickles of the test's objects of changed classes, by variable, as this commit stores them."""
    found = {}
    for name in "result", *variables:
        value = namespace.get(name)
        if not set(project.settings["classes"]).isdisjoint(map(project.origin, type(value).__mro__)):
            with suppress(Exception):
                stored = pickle.dumps(value, 4)
                if len(stored) <= _LONGEST_PICKLE and b"__test__" not in stored:
                    found[name] = repr(stored)
    return found


def _callees(project: Project, namespace: dict[str, Any], statements: list[str]) -> Iterator[tuple[str, Any]]:
    """Yield the source and a description of each function or class of the project's that the statements call."""
    trees: list[ast.AST] = []
    with suppress(SyntaxError):
        trees += map(ast.parse, statements)
    calls = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call))
    for source in dict.fromkeys(ast.unparse(call.func) for call in calls):
        found = None
        with suppress(Exception, SystemExit):
            found = describe(project, eval(source, namespace))
        if found:
            yield source, found
