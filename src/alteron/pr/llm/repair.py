"""Making an LLM's test run, without touching its logic: fences, indentation, a cut-off end and missing imports."""

import ast
import re
import sys
import warnings
from collections.abc import Mapping
from textwrap import dedent

from alteron.pr.execute.program import Program
from alteron.pr.generate.names import BUILT_IN, binds, needs
from alteron.pr.generate.scenarios import programs_of, touches_private

_MOST_CALLS = 4  # of one test


def repaired(code: str, imports: Mapping[str, str]) -> list[Program]:
    """Turn an LLM's test into programs, one for each of its last four calls that use nothing private.

    Fences and a cut-off end are removed, and missing imports are added. `imports` has the statement that binds each
    public name.
    """
    body = _parsed(dedent(re.sub(r"(?m)^[ \t]*```\w*[ \t]*$|^>>> ", "", code)).strip("\n"))
    flat = [line for node in body for line in (node.body if _is_test_function(node) else [node])]  # type: ignore[attr-defined]
    flat = [node for node in flat if not re.fullmatch(r"test\w*\(\)", ast.unparse(node))]
    text = "\n".join(map(ast.unparse, flat))
    known = {name: f"import {name}" for name in sys.stdlib_module_names | {"pytest"}} | dict(imports)
    before = [known[name] for name in sorted(needs(text) - binds(text) - BUILT_IN) if name in known]
    programs = dict.fromkeys(programs_of(before, flat, "the LLM"))
    return [program for program in programs if not touches_private(program)][-_MOST_CALLS:]


def _is_test_function(node: ast.stmt) -> bool:
    return isinstance(node, ast.FunctionDef) and node.name.startswith("test")


def _parsed(code: str) -> list[ast.stmt]:
    """Return the statements of the longest run of lines, from the first, that parses."""
    lines = code.splitlines()
    for end in range(len(lines), 0, -1):
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse("\n".join(lines[:end])).body
        except (SyntaxError, ValueError, RecursionError):
            continue
    return []
