"""Small changes to a test's inputs. None goes against a type hint."""

import ast
from collections.abc import Iterator, Mapping, Sequence

from alteron.pr.agent.expressions import SAMPLE_FILE
from alteron.pr.execute.program import Program
from alteron.pr.execute.replies import ApiName, Argument, Callee, Parameter
from alteron.pr.generate.edits import ProgramEdit, arguments_of, by_position, calls_in, keywords_of, rewritten
from alteron.pr.generate.literals import FROM_THE_POOL, LiteralVariations
from alteron.pr.generate.live import known_arguments
from alteron.pr.generate.values import Values, allows

_MOST_PLACES = 40  # literals of a test
_OF_ARRAYS = {"empty": "{}[:0]", "one item": "{}[:1]", "zeros": "{} * 0", "negated": "-{}", "larger": "{} * 1000"}


class Mutator:
    """A source of small changes to the arguments and literals of tests."""

    def __init__(self, values: Values, classes: Sequence[ApiName], special: Sequence[str]) -> None:
        """`classes` are changed, or called by the change. `special` are the methods that it asks its inputs for."""
        self._values, self._classes = values, classes
        self._literals = LiteralVariations(values, special)

    def edits(
        self, program: Program, callees: Mapping[str, Callee], arguments: Mapping[str, Argument]
    ) -> list[ProgramEdit]:
        """Return the mutations of a program: options added or left out, related classes, and other values.

        None gives a value a type that its hint rules out. One that gives an argument another type, where no hint
        allows that, is marked as a guess.
        """
        parameters: dict[tuple[int, int, int] | str, Parameter] = {}
        found: list[ProgramEdit] = []
        for at, call, callee in calls_in(program, callees):
            declared = {each.name: each for each in callee.parameters}
            for name, value in arguments_of(call, callee).items():
                for part in _held_in(value) if name in declared else ():
                    parameters[part.id if isinstance(part, ast.Name) else _place(at, part)] = declared[name]
            found += (
                ProgramEdit(at, call, code, what, self._values.imports(code), is_guess)
                for code, what, is_guess in self._of_call(call, callee)
            )
            found += self._relatives(at, call, callee)
        for at, node, argument in known_arguments(program, arguments):
            found += self._of_live_value(at, node, argument)
        statements = (each for each in program.trees() if [*program.setup, ""][each[0]] not in SAMPLE_FILE)
        places = [(at, *each) for at, tree in statements for each in _inputs(tree)]
        for at, node, variable, is_item in self._values.random.sample(places, min(len(places), _MOST_PLACES)):
            parameter = parameters.get(_place(at, node)) or parameters.get(variable)
            hint = _hint(parameter) if parameter else ""
            for code, what, kind, first in self._literals.of(node):
                if not kind or allows(hint, kind):
                    is_guess = bool(kind) and not (is_item or _is_meant_for(parameter, kind))
                    is_retyped = kind in ("str", "float") and not allows(hint, kind, if_unknown=False)
                    found.append(ProgramEdit(at, node, code, what, first, is_guess, is_retyped))
        return found

    def _of_live_value(self, at: int, node: ast.expr, argument: Argument) -> Iterator[ProgramEdit]:
        """Yield edits that pass, in an object's place, one of its kind from another test, or an array made from it."""
        for sample in self._values.pool.objects_like(argument.types, FROM_THE_POOL):
            yield ProgramEdit(at, node, sample.code, "a value from another test", sample.needs)
        if argument.types[0] in ("ndarray", "Tensor", "DataFrame", "Series"):
            for what, template in list(_OF_ARRAYS.items())[: 2 if argument.types[0] == "DataFrame" else None]:
                yield ProgramEdit(at, node, template.format(f"({ast.unparse(node)})"), what)

    def _of_call(self, call: ast.Call, callee: Callee) -> Iterator[tuple[str, str, bool]]:
        """Yield the call with other options, what was done, and whether that is a guess."""
        named, given = keywords_of(call), arguments_of(call, callee)
        if any(isinstance(each, ast.Starred) for each in call.args):
            return
        for each in callee.parameters:
            if each.name in named and each.optional:
                yield (
                    rewritten(call, call.args, {key: named[key] for key in named if key != each.name}),
                    "an option left out",
                    False,
                )
            if each.name in named and (code := by_position(call, callee, each, self._values)):
                yield code, "positional for keyword", False
            if each.optional and each.name not in given and each.kind != "positional":
                for value in dict.fromkeys(self._values.other_than_default(each) for _ in range(2)):
                    yield (
                        rewritten(call, call.args, {**named, each.name: value}),
                        "an option added",
                        self._values.is_guessed(each),
                    )

    def _relatives(self, at: int, call: ast.Call, callee: Callee) -> Iterator[ProgramEdit]:
        """Yield edits that put another class of its family in place of one: some near the change, and some of any."""
        for classes in self._classes, self._values.classes:
            family = [each for each in classes if set(each.lineage[1:]) & set(callee.lineage[1:])]
            for other in self._values.random.sample(family, min(len(family), 3)):
                if other.origin != callee.lineage[0]:
                    code = self._values.instance(other, 0)
                    is_guess = any(self._values.is_guessed(each) for each in other.parameters if not each.optional)
                    yield ProgramEdit(at, call, code, "a related class", self._values.imports(code), is_guess)


def _hint(parameter: Parameter) -> str:
    return parameter.hint and parameter.hint + " | None" * (parameter.default == "None")


def _place(at: int, node: ast.AST) -> tuple[int, int, int]:
    return at, getattr(node, "lineno", 0), getattr(node, "col_offset", 0)


def _is_meant_for(parameter: Parameter | None, kind: str) -> bool:
    """Tell whether a parameter's hint, default or name shows that it takes a kind of value that its hint allows."""
    if parameter is None:
        return False
    is_optional = kind == "none" and parameter.default == "None"
    is_iterable = kind in ("iterator", "list", "tuple") and "iter" in parameter.name
    is_number = kind == "float" and not (parameter.hint or parameter.default)
    return is_optional or is_iterable or is_number or allows(parameter.hint, kind, if_unknown=False)


def _held_in(node: ast.AST) -> Iterator[ast.AST]:
    """Yield an argument and all that it holds, to which its hint applies, but not what it passes to a call."""
    yield node
    if not isinstance(node, ast.Call):
        for child in ast.iter_child_nodes(node):
            yield from _held_in(child)


def _inputs(
    node: ast.AST, variable: str = "", given: bool = False, is_item: bool = False
) -> Iterator[tuple[ast.expr, str, bool]]:
    """Yield each literal that is passed or assigned, with its variable, and whether it is an item of a container."""
    match node:
        case ast.Constant(value=value) | ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=value)) if given:
            if value is not ...:
                yield node, variable, is_item
        case ast.JoinedStr() | ast.arguments() | ast.Assert() | ast.Raise():
            return
        case ast.Subscript(value=value):
            yield from _inputs(value, variable)
        case ast.Call(func=ast.Name("sample_file"), args=[_, text]):
            yield from _inputs(text, variable, True)
        case ast.Assign(targets=[target], value=value):
            yield from _inputs(value, ast.unparse(target), True)
        case ast.Dict() | ast.List() | ast.Tuple() if given:
            yield node, variable, False
            for item in (node.values if isinstance(node, ast.Dict) else node.elts)[:8]:
                yield from _inputs(item, variable, True, True)
        case _:
            for child in ast.iter_child_nodes(node):
                is_passed = isinstance(node, ast.Call | ast.keyword | ast.BinOp)
                yield from _inputs(child, variable, is_passed and child is not getattr(node, "func", None))
