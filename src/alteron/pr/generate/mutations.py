"""Small changes to a test's inputs. None goes against a type hint."""

import ast
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from alteron.pr.agent.expressions import SAMPLE_FILE
from alteron.pr.execute.program import Program
from alteron.pr.execute.replies import ApiName, Argument, Callee, Parameter
from alteron.pr.generate.names import binds, needs
from alteron.pr.generate.texts import variations
from alteron.pr.generate.values import Values, allows

_FROM_THE_CHANGE, _FROM_THE_POOL, _MOST_PLACES = 4, 8, 40  # values a place; literals of a test
_DATA = {*"str bytes int float list dict tuple set PosixPath DataFrame Series ndarray Tensor".split()}
_OF_ARRAYS = {"empty": "{}[:0]", "one item": "{}[:1]", "zeros": "{} * 0", "negated": "-{}", "larger": "{} * 1000"}
_ITERATION = "__len__", "__reversed__", "__contains__", "__getitem__"
_ONLY_ITERABLE = """\
class {}:
    def __init__(self, items):
        self.items = items
    def __iter__(self):
        return iter(self.items)"""


@dataclass(frozen=True)
class ProgramEdit:
    """One mutation of a test: `code` to put in place of an expression, and `what`, the name of that kind of change."""

    at: int
    """The statement."""
    node: ast.expr
    code: str
    what: str
    needs: tuple[str, ...] = ()
    is_guess: bool = False
    is_retyped: bool = False

    def apply(self, program: Program) -> Program:
        """Return a copy of the program with this edit made, and its name added to the program's mutations."""
        old = [*program.setup, program.final][self.at].encode()  # ast counts columns in bytes
        lines, node = old.split(b"\n"), self.node
        start = sum(len(line) + 1 for line in lines[: node.lineno - 1]) + node.col_offset
        end = sum(len(line) + 1 for line in lines[: (node.end_lineno or 1) - 1]) + (node.end_col_offset or 0)
        new = old[:start] + f"({self.code})".encode() + old[end:]
        edited = program.edited(self.at, ast.unparse(ast.parse(new)), self.what, self.needs)
        return replace(
            edited, is_guess=program.is_guess or self.is_guess, is_retyped=program.is_retyped or self.is_retyped
        )


def calls_in(program: Program, callees: Mapping[str, Callee]) -> Iterator[tuple[int, ast.Call, Callee]]:
    """Yield each call of one of `callees` in a program: its statement's index, its node, and the callee."""
    for at, tree in program.trees():
        for node in ast.walk(tree):
            if isinstance(node, ast.Call) and (callee := callees.get(ast.unparse(node.func))):
                yield at, node, callee


def arguments_of(call: ast.Call, callee: Callee) -> dict[str, ast.expr]:
    """Return a call's arguments by their parameters' names. Those that `*args` takes are left out."""
    positional = [each.name for each in callee.parameters if each.kind in ("positional", "either")]
    return dict(zip(positional, call.args, strict=False)) | {each.arg: each.value for each in call.keywords if each.arg}


def rewritten(call: ast.Call, positional: Sequence[ast.expr | str], named: Mapping[str, ast.expr | str]) -> str:
    """Return the source code of a call with these arguments in place of its own. Any `**mapping` is kept."""

    def code(value: ast.expr | str) -> str:
        return value if isinstance(value, str) else ast.unparse(value)

    spread = [f"**{ast.unparse(each.value)}" for each in call.keywords if not each.arg]
    given = [*map(code, positional), *(f"{name}={code(value)}" for name, value in named.items()), *spread]
    return f"{ast.unparse(call.func)}({', '.join(given)})"


def keywords_of(call: ast.Call) -> dict[str, ast.expr]:
    """Return a call's keyword arguments by name, without any `**mapping`."""
    return {each.arg: each.value for each in call.keywords if each.arg}


def by_position(call: ast.Call, callee: Callee, last: Parameter, values: Values) -> str | None:
    """Return the call's code with every parameter up to `last` given by position, or None if one cannot be.

    If the call leaves `last` out, a value other than its default is drawn.
    """
    given, positional = arguments_of(call, callee), list[ast.expr | str]()
    for each in callee.parameters:
        if each.kind not in ("positional", "either"):
            return None
        value = given.pop(each.name, None) or (None if each is last else each.default)
        positional.append(value or values.other_than_default(each))
        if each is last:
            break
    return rewritten(call, positional, given)


def _passed(program: Program, arguments: Mapping[str, Argument]) -> Iterator[tuple[int, ast.expr, Argument]]:
    """Yield each argument in a program whose value is known: its statement's index, its node and that value."""
    for at, tree in program.trees():
        for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
            for node in *call.args, *(each.value for each in call.keywords):
                if argument := arguments.get(ast.unparse(node)):
                    yield at, node, argument


def written_out(program: Program, arguments: Mapping[str, Argument]) -> Iterator[Program]:
    """Yield the program with data from a file, a fixture or a helper written out, where it can be varied."""
    for at, node, argument in _passed(program, arguments):
        is_literal = isinstance(node, ast.List | ast.Tuple | ast.Dict | ast.Set | ast.UnaryOp)
        source = argument.source
        if source and argument.types[0] in _DATA and not is_literal and source.code not in program.code:
            yield _without_unused(ProgramEdit(at, node, source.code, "", source.needs).apply(program))


def _without_unused(program: Program) -> Program:
    """Return a program without the assignments of variables that nothing reads, in which a mutation would be lost."""
    kept, wanted = list[str](), set(needs(program.final))
    for code in reversed(program.setup):
        is_assignment = re.match(r"\w+ = ", code) and "stack." not in code and "patch" not in code
        if not is_assignment or binds(code) & wanted:
            kept.append(code)
            wanted |= needs(code)
    return replace(program, setup=tuple(reversed(kept)))


class Mutator:
    """A source of small changes to the arguments and literals of tests."""

    def __init__(self, values: Values, classes: Sequence[ApiName], special: Sequence[str]) -> None:
        """`classes` are changed, or called by the change. `special` are the methods that it asks its inputs for."""
        self._values, self._classes = values, classes
        # None is how a class says that it has no such method.
        self._lacking = ["", *(name for name in _ITERATION if name in special)]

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
        for at, node, argument in _passed(program, arguments):
            found += self._of_live_value(at, node, argument)
        statements = (each for each in program.trees() if [*program.setup, ""][each[0]] not in SAMPLE_FILE)
        places = [(at, *each) for at, tree in statements for each in _inputs(tree)]
        for at, node, variable, is_item in self._values.random.sample(places, min(len(places), _MOST_PLACES)):
            parameter = parameters.get(_place(at, node)) or parameters.get(variable)
            hint = _hint(parameter) if parameter else ""
            for code, what, kind, first in self._of_value(node):
                if not kind or allows(hint, kind):
                    is_guess = bool(kind) and not (is_item or _is_meant_for(parameter, kind))
                    is_retyped = kind in ("str", "float") and not allows(hint, kind, if_unknown=False)
                    found.append(ProgramEdit(at, node, code, what, first, is_guess, is_retyped))
        return found

    def _of_live_value(self, at: int, node: ast.expr, argument: Argument) -> Iterator[ProgramEdit]:
        """Yield edits that pass, in an object's place, one of its kind from another test, or an array made from it."""
        for sample in self._values.pool.objects_like(argument.types, _FROM_THE_POOL):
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

    def _of_value(self, node: ast.expr) -> Iterator[tuple[str, str, str, tuple[str, ...]]]:
        """Code, what was done, the kind of value that it now is if that is another, and what it needs defined."""
        shown = ast.unparse(node)
        if shown != "None":
            yield "None", "None", "none", ()
        for other in self._values.pool.containers_like(node, _FROM_THE_POOL // 2):
            yield other, "a value from another test", "", ()
        if isinstance(node, ast.List | ast.Tuple):
            yield from self._of_sequence(node)
        elif isinstance(node, ast.Dict):
            yield "{}", "empty", "", ()
            yield from ((code, "other rows", "", ()) for code in _with_other_rows(node))
            for at in range(min(len(node.keys), 6)):
                rest = ast.Dict(node.keys[:at] + node.keys[at + 1 :], node.values[:at] + node.values[at + 1 :])
                yield ast.unparse(rest), "a key left out", "", ()
        else:
            yield from (
                (repr(new), what, kind, ())
                for new, what, kind in self._of_scalar(ast.literal_eval(node))
                if repr(new) != shown
            )

    def _of_scalar(self, value: object) -> Iterator[tuple[object, str, str]]:
        kinds = (str,) if isinstance(value, str) else (int, float) if isinstance(value, float) else (type(value),)
        fitting = [each for each in self._values.literals if type(each) in kinds]
        chosen = self._values.random.sample(fitting, min(len(fitting), _FROM_THE_CHANGE))
        yield from ((each, "a literal of the change", "") for each in chosen)
        if isinstance(value, bool):
            yield not value, "negated", ""
        elif isinstance(value, int | float):
            near = [each + step for each in (value, *chosen) if isinstance(each, int | float) for step in (-1, 1)]
            yield from ((each, "a boundary", "") for each in (0, 1, -1, -value, value * 1000, *near))
            words = [each for each in self._values.literals if isinstance(each, str) and re.search(r"\d", each)]
            for each in str(value), *self._values.random.sample(words, min(len(words), 2)):
                yield each, "a number as text", "str"
            if abs(value) < 1e15:
                yield from ((each, "int to float", "float") for each in (float(value), value + 0.5))
        elif isinstance(value, str):
            yield from ((each, "padding", "") for each in (f" {value} ", f"{value}\n"))
            variants = value.upper(), value.lower(), value[: len(value) // 2], value * 2, f"{value}\xe9"
            yield from ((each, "other text", "") for each in variants if not re.match(r"[/~]", each))
            cut = self._values.random.randint(0, len(value))
            yield from ((f"{value[:cut]}{each}{value[cut:]}", "a literal of the change", "") for each in chosen[:2])
            yield "", "empty", ""
            others = self._values.pool.texts_like(value, _FROM_THE_POOL)
            yield from ((each, "a value from another test", "") for each in others)
            sources = [*others, *map(str, chosen)]
            yield from ((each, what, "") for each, what in variations(value, sources, self._values.random))
        elif isinstance(value, bytes):
            yield b"", "empty", ""

    def _of_sequence(self, node: ast.List | ast.Tuple) -> Iterator[tuple[str, str, str, tuple[str, ...]]]:
        items, shown = node.elts, ast.unparse(node)
        same = {"empty": [], "one item": items[:1], "an item repeated": [*items, *items[:1]], "reversed": items[::-1]}
        yield from ((ast.unparse(type(node)(list(each))), what, "", ()) for what, each in same.items())
        yield ast.unparse(type(node)([*items, ast.Constant(None)])), "a None added", "none", ()
        is_list = isinstance(node, ast.List)
        yield (
            ast.unparse((ast.Tuple if is_list else ast.List)(items)),
            "another sequence",
            "tuple" if is_list else "list",
            (),
        )
        yield f"iter({shown})", "an iterator", "iterator", ()
        if is_list and items:
            yield f"{shown} * {3000 // len(items)}", "a long input", "", ()
        if (
            is_list
            and items
            and all(isinstance(each, ast.Constant) and type(each.value) in (int, str) for each in items)
        ):
            distinct = "list(range(3000))" if shown[1] not in "'\"" else "list(map(str, range(3000)))"
            yield distinct, "a long input", "", ()
        for lacking in self._lacking if is_list else ():
            name = f"Items{lacking and 'Without'}{lacking.strip('_').title()}"
            declared = _ONLY_ITERABLE.format(name) + f"\n    {lacking} = None" * bool(lacking)
            yield (
                f"{name}({shown})",
                f"an iterable {f'without {lacking}' if lacking else 'of its own'}",
                "iterator",
                (declared,),
            )


def _with_other_rows(node: ast.Dict) -> Iterator[str]:
    """Yield a table, which is a dict of lists of one length, with fewer rows, in reverse, and with one more."""
    columns = [each.elts for each in node.values if isinstance(each, ast.List)]
    if len(columns) == len(node.values) and len(set(map(len, columns))) == 1 and columns[0]:
        changes: list[Callable[[list[ast.expr]], list[ast.expr]]] = [
            lambda cells: [],
            lambda cells: cells[:1],
            lambda cells: cells[::-1],
            lambda cells: [*cells, cells[0]],
            lambda cells: [*cells, ast.Constant(None)],
        ]
        for change in changes:
            yield ast.unparse(ast.Dict(node.keys, [ast.List(change(each)) for each in columns]))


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
