"""Values from a project's tests, docs and sample files, so that an input written for one feature meets another."""

import ast
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random
from textwrap import dedent

from alteron.pr.agent.expressions import LONGEST_FILE
from alteron.pr.change.roles import is_doc, is_example
from alteron.pr.change.tree import Tree
from alteron.pr.execute.program import Program, ProgramTrial
from alteron.pr.execute.selection import tests_in
from alteron.pr.generate.existing import TestReader
from alteron.pr.generate.names import is_import
from alteron.pr.generate.texts import TOKEN

_MOST_BYTES, _MOST_FILES = 2_000_000, 400  # of tests that are parsed; of samples and docs
_MOST_TESTS, _A_TEST, _CANDIDATES = 80, 6, 40
_MOST_OF = 0.6
_LONGEST_CONTAINER = 300  # characters
_BLOCK = re.compile(r"(?m)^ *```.*\n((?:.*\n)*?) *```|::.*\n\n((?: +.*\n|\n)+)")
_ELSEWHERE = re.compile(r"[/~]|.*\.\./")  # a path that may lead out of the scratch folder
_PLAIN = {"str", "bytes", "int", "float", "bool", "NoneType", "list", "tuple", "dict", "set", "function", "type"}


@dataclass(frozen=True)
class Sample:
    """An object that some test passes: the code that makes it, the statements that this needs, and its classes."""

    code: str
    needs: tuple[str, ...]
    types: tuple[str, ...]


class Pool:
    """The texts, containers and objects of one commit, to be drawn by how like they are to a value in a test."""

    def __init__(self, tree: Tree, test_files: Sequence[str], random: Random) -> None:
        """`test_files` have the most relevant first. Of a large suite, the first ten are read, and others at random."""
        self._tree, self._random = tree, random
        self._files, size = list[str](), 0
        for path in [*test_files[:10], *random.sample(test_files[10:], len(test_files[10:]))]:
            if size < _MOST_BYTES:
                self._files.append(path)
                size += len(tree.bytes(path))
        self._containers: dict[object, dict[str, None]] = defaultdict(dict)
        self._texts: dict[str, list[str]] = defaultdict(list)
        """By the tokens in them."""
        self._keywords: dict[str, dict[str, str]] = defaultdict(dict)
        self._objects: list[Sample] = []
        self._named: dict[str, list[Sample]] = defaultdict(list)
        others = (path for path in tree.files if path in tree.test_files or is_example(path) or is_doc(path))
        for text in dict.fromkeys([*self._read_tests(), *self._read_samples(sorted(set(others) - set(test_files)))]):
            if 0 < len(text) <= LONGEST_FILE and not _ELSEWHERE.match(text):
                for token in {*TOKEN.findall(text), *["\n"] * ("\n" in text)}:
                    self._texts[token].append(text)

    def _read_tests(self) -> Iterator[str]:
        """Keep the containers and the options that the tests pass to calls, and yield all their texts."""
        for node in (node for path in self._files for node in ast.walk(self._tree.parsed(path) or ast.Pass())):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield node.value
            elif isinstance(node, ast.keyword) and node.arg and _is_literal(node.value):
                if len(code := ast.unparse(node.value)) < _LONGEST_CONTAINER and not _ELSEWHERE.match(code[1:]):
                    kind = type(getattr(node.value, "value", node.value)).__name__
                    self._keywords[node.arg][code] = {"List": "list", "Tuple": "list", "Dict": "dict"}.get(kind, kind)
            elif isinstance(node, ast.Call):
                for each in node.args:
                    if (
                        (shape := _shape(each))
                        and _is_literal(each)
                        and len(code := ast.unparse(each)) < _LONGEST_CONTAINER
                    ):
                        self._containers[shape][code] = None

    def _read_samples(self, paths: Sequence[str]) -> Iterator[str]:
        """Yield the blocks of code in the docs, and the first lines of other text files."""
        for path in self._random.sample(paths, min(len(paths), _MOST_FILES)):
            text = self._tree.text(path)
            if is_doc(path):
                yield from (dedent("".join(block)) for block in _BLOCK.findall(text))
            elif "\0" not in text and "\ufffd" not in text:
                yield text if len(text) <= LONGEST_FILE else text[:LONGEST_FILE].rpartition("\n")[0] + "\n"

    def texts_like(self, text: str, most: int) -> list[str]:
        """Return other texts that share tokens with one, as texts in one language or format do."""
        tokens = {*TOKEN.findall(text), *["\n"] * ("\n" in text)}
        shared = [self._texts[token] for token in sorted(tokens) if len(self._texts.get(token, ())) > 1]
        drawn = {self._random.choice(self._random.choice(shared)) for _ in range(_CANDIDATES if shared else 0)} - {text}

        def likeness(other: str) -> tuple[float, str]:
            theirs = set(TOKEN.findall(other))
            return -len(tokens & theirs) / len(tokens | theirs), other

        return sorted(drawn, key=likeness)[:most]

    def containers_like(self, node: ast.expr, most: int) -> list[str]:
        """Return the code of other lists, tuples or dicts that start with the same kind of item as one."""
        alike = list(self._containers.get(_shape(node), ()))
        return self._random.sample(alike, min(most, len(alike)))

    def objects_like(self, types: Sequence[str], most: int) -> list[Sample]:
        """Return objects of a class, or of one that has most of its bases."""
        wanted = set(types) - {"object"}
        if not wanted or types[0] in _PLAIN:
            return []
        alike = [each for each in self._objects if len(wanted.intersection(each.types)) > len(wanted) / 2]
        return self._random.sample(alike, min(most, len(alike)))

    def named(self, name: str) -> list[str]:
        """Return the code of the values that tests pass in a variable or for a keyword of this name.

        There are none unless most are of one kind, since a name such as `n` may mean anything.
        """
        by_kind = defaultdict(list)
        for code, kind in self._keywords.get(name, {}).items():
            by_kind[kind].append(code)
        for sample in self._named.get(name, ()):
            by_kind[sample.types[-2:][0]].append(sample.code)
        by_kind.pop("NoneType", None)
        commonest = max(by_kind.values(), key=len, default=list[str]())
        return commonest if len(commonest) > _MOST_OF * sum(map(len, by_kind.values())) else []

    def needs_of(self, code: str) -> list[str]:
        """Return the statements that define the objects of this pool that some code uses."""
        numbers = map(int, re.findall(r"\bsample_(\d+)\(\)", code))
        return [line for number in numbers if number < len(self._objects) for line in self._objects[number].needs]

    def candidates(self, reader: TestReader, words: Collection[str]) -> Iterator[Program]:
        """Yield programs that make what tests pass, to be run for their types. The source of each is its name.

        Half come from the tests that use most of `words`, and half from any.
        """
        tests = [each for path in self._files for each in tests_in(self._tree, path)]
        self._random.shuffle(tests)
        nearest = sorted(tests, key=lambda each: -len(each[1].uses.intersection(words)) / (len(each[1].uses) + 5))
        for pair in islice(zip(nearest, tests, strict=True), _MOST_TESTS // 2):
            for name, _ in pair:
                yield from islice(reader.arguments(name), _A_TEST)

    def add(self, trials: Iterable[ProgramTrial]) -> None:
        """Keep the objects that some candidates made, if both commits could make them."""
        for trial in trials:
            facet, program = trial.base.facets.get("result"), trial.program
            if facet and facet.types and trial.head.succeeded:
                name, lines = f"sample_{len(self._objects)}", [each for each in program.setup if not is_import(each)]
                block = ast.parse(f"def {name}(): pass")
                block.body[0].body = ast.parse("\n".join([*lines, f"return {program.final}"])).body  # type: ignore[attr-defined]
                needs = (*filter(is_import, program.setup), ast.unparse(block))
                self._objects.append(Sample(f"{name}()", needs, tuple(facet.types)))
                self._named[program.source].append(self._objects[-1])


def _shape(node: ast.expr) -> object:
    """Return what a container with some items has in common with those that could replace it. None for all else."""
    match node:
        case ast.Dict(keys=[ast.Constant(value=key), *_]):
            return "dict", key
        case ast.List(elts=[first, *_]) | ast.Tuple(elts=[first, *_]):
            return type(node), type(first.value) if isinstance(first, ast.Constant) else _shape(first)
    return None


def _is_literal(node: ast.expr) -> bool:
    return not any(isinstance(each, ast.Name | ast.Call) for each in ast.walk(node))
