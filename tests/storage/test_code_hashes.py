"""Which stored results an edit to each of Alteron's own files makes stale."""

import os
import re
import subprocess
import sys
from fnmatch import fnmatch

import grimp
import pytest

import toy
from alteron.storage.code import code_files
from project import Project

RESULTS = {
    "corpus": "alteron.stages.corpus",
    "candidate": "alteron.stages.candidate",
    "diff": "alteron.stages.diff",
    "cache": "alteron.models",
}
# The first pattern that matches a file gives the results that it must make stale, and then those that it must not.
RULES = {
    "models/provenance.py": ("cache candidate diff", "corpus"),
    "models/labels.py": ("cache candidate diff", "corpus"),  # the accepted answers are renamed as a model's are
    "models/__init__.py": ("cache candidate", "corpus"),
    "models/sharing.py": ("cache", "corpus diff"),  # only `check` has both versions at hand
    "models/*": ("cache candidate", "corpus diff"),
    "net/*": ("cache candidate", "corpus diff"),
    "task/*": ("corpus candidate diff", ""),
    "sources/*": ("corpus", ""),
    "relations/expectations.py": ("corpus candidate diff", ""),
    "relations/entry.py": ("corpus candidate diff", "cache"),
    "relations/probe_edit.py": ("corpus candidate diff", "cache"),
    "relations/registry.py": ("corpus candidate diff", "cache"),
    "relations/dictionaries.py": ("corpus candidate", "cache diff"),  # the search takes its words from it
    "relations/protected.py": ("corpus candidate diff", "cache"),  # it names the scripts without spaces
    "relations/__init__.py": ("corpus", ""),
    "relations/interface.py": ("corpus", ""),
    "relations/step.py": ("corpus", ""),
    "relations/*": ("corpus", "cache candidate diff"),
    "corpus/export.py": ("cache candidate", ""),
    "corpus/records.py": ("corpus candidate diff", ""),
    "corpus/store.py": ("corpus candidate diff", ""),
    "corpus/__init__.py": ("corpus", ""),
    "corpus/*": ("corpus", "cache candidate diff"),
    "snapshot/*": ("candidate", "corpus cache"),
    "compare/changes/*": ("diff", "corpus cache candidate"),
    "compare/*": ("candidate diff", "corpus cache"),  # it also says when the candidate has run enough
    "report/formats/expla*": ("", "corpus cache candidate diff"),
    "report/formats/pages/explain.py": ("", "corpus cache candidate diff"),
    "report/formats/relations.py": ("", "corpus cache candidate diff"),
    "report/formats/terminal.py": ("", "corpus cache candidate diff"),  # the gate stage always runs
    "report/*": ("diff", "corpus cache candidate"),
    "search/trial.py": ("candidate", "corpus cache diff"),
    "search/explain/*": ("", "corpus cache candidate diff"),
    "search/*": ("candidate", "corpus cache"),  # the search stage reruns with the candidate's
    **dict.fromkeys(["api/*", "cli/*", "pr/*"], ("", "corpus cache candidate diff")),
}
LIBRARY = toy.ROOT / "src/alteron"


@pytest.mark.parametrize("package", sorted({pattern.split("/")[0] for pattern in RULES}))
def test_every_file_makes_stale_what_it_serves_and_no_more(package):
    covered = {result: code_files(name) for result, name in RESULTS.items()}
    files = [f"{package}/{name}" for name in toy.contents(LIBRARY / package) if "__pycache__" not in name]
    assert files
    wrong = {}
    for file in files:
        must, must_not = next(map(str.split, rule) for pattern, rule in RULES.items() if fnmatch(file, pattern))
        stale = {result for result in RESULTS if f"alteron/{file}" in covered[result]}
        if not stale.issuperset(must) or not stale.isdisjoint(must_not):
            wrong[file] = stale
    assert wrong == {}


@pytest.mark.parametrize("name", RESULTS.values())
def test_the_imports_that_are_followed_are_those_that_a_parser_finds(name):
    graph = grimp.build_graph("alteron", exclude_type_checking_imports=True, cache_dir=None)
    found = {file.removesuffix(".py").removesuffix("/__init__").replace("/", ".") for file in code_files(name)}
    imported = {each for module in found & graph.modules for each in graph.find_modules_directly_imported_by(module)}
    assert len(imported) > 20
    assert imported <= found


def test_the_library_imports_itself_in_the_one_way_that_is_followed():
    other_way = re.compile(r"^ *(import alteron|from \.)", re.MULTILINE)
    files = {path for name in RESULTS.values() for path in code_files(name).values() if path.suffix == ".py"}
    assert [path for path in files if other_way.search(path.read_text("utf-8"))] == []


def test_a_new_file_counts_once_it_is_imported_and_so_does_an_edit_to_it(tmp_path):
    library = Project(tmp_path, tmp_path).copy_library()

    def hashes():
        code = f"from alteron.storage.code import hash_code; print(*map(hash_code, {list(RESULTS.values())}))"
        printed = subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"PYTHONPATH": str(tmp_path)})
        return dict(zip(RESULTS, printed.split(), strict=True))

    first = hashes()
    (library / "compare/new.py").write_text("LIMIT = 1\n")
    assert hashes() == first
    with (library / "compare/verdict.py").open("a") as file:
        file.write("\ndef later():\n    from alteron.compare import new\n")
    second = hashes()
    (library / "compare/new.py").write_text("LIMIT = 2\n")
    assert {result for result, now in hashes().items() if now != second[result]} == {"candidate", "diff"}
