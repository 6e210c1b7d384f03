"""Calls that no test makes, with arguments drawn from hints: of functions, and on the objects that tests make."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from alteron.pr.execute.program import PICKLED, Program, ProgramTrial
from alteron.pr.execute.replies import ApiName
from alteron.pr.generate.values import Values

_SOURCE = "type hints"
_COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_ARITHMETIC = {"add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%", "pow": "**"}
_ARITHMETIC |= {"matmul": "@", "and": "&", "or": "|", "xor": "^"}
_OPERATORS = {
    **{f"__{name}__": f"instance {sign} ({{}})" for name, sign in (_ARITHMETIC | _COMPARISONS).items()},
    **{f"__r{name}__": f"({{}}) {sign} instance" for name, sign in _ARITHMETIC.items()},
    **{
        f"__{name}__": f"{name}(instance)"
        for name in ("len", "str", "repr", "iter", "next", "bool", "int", "float", "abs")
    },
    **{
        "__neg__": "-instance",
        "__getitem__": "instance[{}]",
        "__contains__": "({}) in instance",
        "__call__": "instance({})",
    },
    **{"__setitem__": "instance.__setitem__({})", "__delitem__": "instance.__delitem__({})"},
}


def _use(member: ApiName, values: Values, options: float) -> str | None:
    """An expression on `instance`. Other special methods are Python's to call, or are probed on every object."""
    name = member.name.rpartition(".")[2]
    arguments = values.arguments(member.parameters, options)
    if name.endswith("__"):
        if name.strip("_") in _COMPARISONS | _ARITHMETIC and values.random.random() < 0.5:
            arguments = "instance"
        return _OPERATORS[name].format(arguments) if name in _OPERATORS else None
    return f"instance.{name}" if member.kind == "property" else f"instance.{name}({arguments})"


def _program(setup: Sequence[str], final: str, values: Values, source: str, *called: ApiName) -> Program | None:
    """Return a test of drawn code, if that compiles. It is a guess if it fills a parameter whose type is not known."""
    try:
        compile(final, "", "eval")
    except SyntaxError:  # a special method with unusual parameters
        return None
    imports = [line for line in values.imports("\n".join([*setup, final])) if line not in setup]
    code = "\n".join([*setup, final])
    filled = (each for name in called for each in name.parameters if not each.optional or f"{each.name}=" in code)
    is_guess = any(map(values.is_guessed, filled))
    return Program((*imports, *setup), final, source, is_guess=is_guess)


def from_hints(name: ApiName, classes: Iterable[ApiName], values: Values, count: int) -> Iterator[Program]:
    """Yield up to `count` tests that call a function, class or method with arguments drawn from its type hints.

    The first quarter give no option, so that something is likely to work.
    """
    owner = next((each for each in classes if each.path == name.path.rpartition(".")[0]), None)
    for turn in range(count):
        options, setup = (0 if turn < count // 4 else 0.4), [f"import {name.module}"]
        if name.kind in ("function", "static") and not name.name.endswith("__"):
            final: str | None = f"{name.path}({values.arguments(name.parameters, options)})"
        elif name.kind == "class":
            final = values.instance(name, options)
        elif owner is None or name.kind == "value":
            return
        elif final := _use(name, values, options):
            setup.append(f"instance = {values.instance(owner, options / 2)}")
        else:
            final = values.instance(owner, options)
        if final and (program := _program(setup, final, values, _SOURCE, name, *filter(None, [owner]))):
            yield program


def across_a_rename(old: ApiName, new: ApiName, values: Values, count: int) -> Iterator[Program]:
    """Yield up to `count` tests that call a renamed function by whichever of its two names a commit has."""
    either = (f"from {each.module} import {each.name} as function" for each in (old, new))
    setup = "try:\n    {}\nexcept ImportError:\n    {}".format(*either)
    for _ in range(count):
        if program := _program([setup], f"function({values.arguments(old.parameters, 0.3)})", values, _SOURCE, old):
            yield program


def on_objects(trial: ProgramTrial, members: Sequence[ApiName], values: Values, count: int) -> Iterator[Program]:
    """Yield tests that use each member, `count` times, on up to two objects of its class that a test has made."""
    made = [(expression, facet.lineage) for expression, facet in trial.base.facets.items() if facet.lineage]
    seed = trial.program
    for member in members:
        owner = member.origin.rpartition(".")[0]
        places = [place for place, lineage in made if owner in lineage and not place.startswith(("argument_", "list("))]
        for place in values.random.sample(places, min(2, len(places))):
            if place.startswith("result"):
                taken = [f"instance = ({trial.program.final}){place.removeprefix('result')}"]
            else:
                taken = [f"instance = {place}"] * (place != "instance")
            for _ in range(count):
                final = _use(member, values, 0.3)
                if final and (program := _program([*seed.setup, *taken], final, values, seed.source, member)):
                    mutations, is_guess = (*seed.mutations, "another method"), seed.is_guess or program.is_guess
                    yield replace(
                        program, mutations=mutations, host=seed.host, is_guess=is_guess, is_retyped=seed.is_retyped
                    )


def from_pickles(trial: ProgramTrial) -> Iterator[Program]:
    """Yield tests that load each object which the base pickled, and that repeat the trial's call on it."""
    for name, stored in trial.base.pickles.items():
        loaded, mutations = f"pickle.loads({stored})", (PICKLED,)
        yield Program(("import pickle",), loaded, trial.program.source, mutations=mutations)
        if name != "result":
            setup = "import pickle", *trial.program.setup, f"{name} = {loaded}"
            yield replace(trial.program, setup=setup, mutations=mutations, shows_intent=False, fallback=None)
