"""A difference as a pytest file that stands alone."""

import ast
import re
from copy import deepcopy
from math import sqrt

from alteron.pr.agent.observe import MODULES
from alteron.pr.differences import OutcomeDifference
from alteron.pr.execute.program import Host
from alteron.pr.execute.replies import file_of
from alteron.pr.generate.existing import TestReader
from alteron.pr.generate.names import binds, is_import, needs

HANG_SECONDS = 10
_CAPTURED = {"<stdout>": "capfd.readouterr().out", "<stderr>": "capfd.readouterr().err"}
_MODULES = (*MODULES, "asyncio", "contextlib", "os", "pytest", "subprocess", "sys", "time")
_APART = f"""\
where = {{**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}}
command = [sys.executable, "-c", PROGRAM]
done = subprocess.run(command, env=where, capture_output=True, text=True, timeout={HANG_SECONDS})
assert done.stdout.endswith("ended\\n"), done.stderr"""
_ALARM = f"signal.signal(signal.SIGALRM, lambda *_: pytest.fail('no end'))\nsignal.alarm({HANG_SECONDS})"
_TIMED = """\
started = time.process_time()
{}
assert time.process_time() - started < {:.3f}"""


def statements_of(difference: OutcomeDifference) -> list[str]:
    """Return the statements of a difference's test, ending in `result = ...` unless it has no last call.

    Arguments get names of their own only if the difference is in one of them.
    """
    program = difference.trial.program
    if program.final == "None":
        return list(program.setup)
    last = program.statements[-1] if "argument_" in difference.expression else f"result = {program.final}"
    return [*program.setup, last]


def _within(header: str, statements: list[str]) -> str:
    """Return the statements as the block under `header`, such as a `with` or a `def`.

    It goes through the syntax tree, since indenting the text would change its strings.
    """
    block = ast.parse(f"{header}\n    pass").body[0]
    block.body = [node for code in statements for node in ast.parse(code).body]  # type: ignore[attr-defined]
    return ast.unparse(block)


def _checked(difference: OutcomeDifference, body: list[str]) -> tuple[list[str], list[str]]:
    """Return the further imports that a test needs, and its body with the check of what the base did."""
    expression, error = difference.expression, difference.old_error
    if difference.kind == "slow":
        limit = sqrt(max(difference.trial.base.seconds, 0.005) * difference.trial.head.seconds)
        return [], [*body[:-1], _TIMED.format(body[-1], limit)]
    if expression in _CAPTURED:
        claim = difference.claim.replace(expression, _CAPTURED[expression], 1)
        return [], [*body[:-1], "capfd.readouterr()", body[-1], f"assert {claim}"]
    if difference.claim == "result":
        return [], [*body[:-1], f"assert {difference.trial.program.final}"]
    if difference.claim:
        return [], [*body, f"assert {difference.claim}"]
    if expression:
        body = [*body, expression]
    if error is None:
        return [], body
    module, name = error.types[0]
    n_passed = sum(not is_import(each) for each in difference.trial.program.setup[: difference.trial.base.at])
    first = len(body) - 1 if expression else min(len(body) - 1, n_passed)
    imports = [] if module == "builtins" else [f"import {module}"]
    header = f"with pytest.raises({f'{module}.{name}'.removeprefix('builtins.')})"
    if difference.subject != "detail":
        return imports, [*body[:first], _within(f"{header}:", body[first:])]
    check = f"assert str(raised.value) == {error.message!r}"
    return imports, [*body[:first], _within(f"{header} as raised:", body[first:]), check]


def _program_apart(difference: OutcomeDifference, imports: list[str], body: list[str]) -> str:
    """Return the definition of PROGRAM: the test as a script, which prints "ended" if it gets to its end."""
    lines = list(imports)
    if any("stack" in needs(each) for each in body):
        lines += ["import contextlib", "stack = contextlib.ExitStack()"]
    if difference.trial.program.final != "None":  # a lazy result hangs only once it is used
        body = [*body, "if hasattr(result, '__next__'):\n    list(zip(range(20), result))"]
    if difference.old_error:
        body = ["import contextlib", _within("with contextlib.suppress(Exception):", body)]
    text = "\n".join([*lines, *body, "print('ended')"]).replace("\\", "\\\\").replace('"', '\\"')
    return f'PROGRAM = """\n{text}\n"""'


def _in_its_host(host: Host, reader: TestReader, body: list[str], fixtures: list[str]) -> str:
    """Return the source of one of the project's tests with another body, and with these fixtures too.

    It keeps its decorators and its class. Of several cases, only the host's own checks anything.
    """
    node = deepcopy(reader.function(host.definition))
    assert node
    (name, _, case), given = host.test.partition("["), [each.arg for each in node.args.args]
    if case:
        body, fixtures = (
            [f"if not request.node.name.endswith({f'[{case}'!r}):\n    return", *body],
            [*fixtures, "request"],
        )
    node.args.kwonlyargs += [ast.arg(each) for each in fixtures if each not in given]
    node.args.kw_defaults = [None] * len(node.args.kwonlyargs)
    node.body = [statement for code in body for statement in ast.parse(code).body]
    classes = ".".join(name.split("::")[1:-1])
    return _within(f"class TestFinding({classes}):", [ast.unparse(node)]) if classes else ast.unparse(node)


def write_reproducer(difference: OutcomeDifference, name: str, summary: str, reader: TestReader | None) -> str:
    """Return the text of a pytest file that asserts what the base did.

    Nothing is written to disk. The test is called after `name`, and `summary` is the file's docstring. A hang or a
    crash runs in a process of its own. `reader` is that of a hosted test's commit.
    """
    statements, program = statements_of(difference), ""
    imports = [each for each in statements if is_import(each)]
    body = [each for each in statements if not is_import(each)]
    host = difference.trial.program.host
    if difference.kind in ("hang", "crash") and not host:
        program = _program_apart(difference, imports, body)
        imports, body = [], [_APART]
    else:
        failed_at = difference.trial.head.at if difference.trial.head.error else len(statements)
        if not body or (failed_at < len(statements) and is_import(statements[failed_at])):
            stars = [each for each in imports if each.endswith("*")]
            imports, body = stars, [each for each in statements if each not in stars]
        more, body = _checked(difference, body or ["pass"])
        imports += more
        if difference.kind == "hang":
            imports, body = [*imports, "import signal"], [_ALARM, *body, "signal.alarm(0)"]
    needed = {each for code in body for each in needs(code)}
    if "stack" in needed:
        is_async = any("stack.enter_async" in each for each in body)
        header = "async with contextlib.AsyncExitStack()" if is_async else "with contextlib.ExitStack()"
        body, needed = [_within(f"{header} as stack:", body)], needed | {"contextlib"}
    bound = {each for code in (*imports, *body) for each in binds(code)}
    imports += [f"import {each}" for each in _MODULES if each in needed - bound]
    test_name = re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_")
    fixtures = ["capfd"] if "capfd" in needed else []
    if host and reader:
        function = _in_its_host(host, reader, body, fixtures)
        support = reader.support.around([file_of(host.definition), host.file], function)
        imports += filter(is_import, support)
        program = "\n\n\n".join(each for each in support if not is_import(each))
    else:
        function = _within(f"def test_{test_name}({', '.join(fixtures)}):", body)
    heading = ast.unparse(ast.Module([ast.Expr(ast.Constant(summary))], []))
    ordered = "\n".join(
        sorted(set(imports), key=lambda line: ("__future__" not in line, line.startswith("from"), line))
    )
    return "\n\n".join(filter(None, [heading, ordered, program])) + f"\n\n\n{function}\n"
