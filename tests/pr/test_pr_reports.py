"""The reports of `alteron pr`, and `make ci BASE=REF`."""

import csv
import os
import shutil
import subprocess
from pathlib import Path

import cmarkgfm
import pytest
from junitparser import JUnitXml

from browser import chromium, opened, scrolls_sideways

HOSTILE = "=</pre><script>alert(1)</script> a|b ``` @octocat [red]r[/red] \x1b[31m\u202e ]]>"


def test_every_format_has_the_finding_and_hostile_text_stays_text(change, gate, repo):
    module = "def fails():\n    {}\n\ndef price():\n    return {}\n\ndef _idle():\n    return {}"
    raises = "raise ValueError({})".format(ascii(HOSTILE + "\n::error::x\udc80"))
    change(module.format("return 0", 0, 0), module.format(raises, 1, 1), f"Now price {HOSTILE}")
    gated = gate(1)
    assert set(gated.summary["reports_written"]) == {
        path.relative_to(gated.folder).as_posix() for path in gated.folder.rglob("*") if path.is_file()
    }
    assert "[red]r[/red] \\x1b[31m\\u202e" in " ".join(gated.run.out.replace("|", "").split())
    assert not any(line.lstrip().startswith("::") for line in gated.run.out.splitlines())

    html = cmarkgfm.github_flavored_markdown_to_html((gated.folder / "report.md").read_text("utf-8"))
    assert "&lt;script&gt;" in html
    assert "<script" not in html
    assert "<code>@octocat</code>" in html
    assert "shop.py:8" in html

    junit = JUnitXml.fromfile(str(gated.folder / "junit.xml"))
    assert (junit.failures, junit.errors, junit.skipped) == (1, 0, 1)
    with (gated.folder / "differences.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [(row["judged"], row["function"]) for row in csv.DictReader(file)] == [
            ("regression", "fails"),
            ("intended", "price"),
        ]

    with chromium() as browser, opened(browser, gated.folder / "report.html", width=375) as page:
        assert page.inner_text("h1") == "Regression"
        assert "</pre><script>alert(1)</script>" in page.inner_text("#findings")
        assert "Now price =</pre>" in page.inner_text("#intended")
        page.click("summary")
        assert "def test_fails_failure():" in page.inner_text("details")
        assert not scrolls_sideways(page)

    repo.commit("Only words", {"README.md": "Words"})
    assert not list(gate(0).folder.glob("reproducers/*"))


@pytest.mark.parametrize(("model", "code"), [(0, 0), (1, 0), (0, 2)])
def test_make_ci_runs_both_gates_and_fails_if_either_does(tmp_path, model, code):
    """The two commands are stand-ins: this is a test of the recipe."""
    shutil.copy(Path(__file__).parents[2] / "Makefile", tmp_path)
    (tmp_path / ".venv/bin").mkdir(parents=True)
    for name, status in ("dvc", model), ("alteron", code):
        (tmp_path / ".venv/bin" / name).write_text(f'#!/bin/sh\necho {name} "$@"\nexit {status}\n')
        (tmp_path / ".venv/bin" / name).chmod(0o755)
    command = ["make", "--old-file", ".venv/.ready", "ci", "BASE=main"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, env={"PATH": os.environ["PATH"]})
    said = ["did not pass" if status else "passed" for status in (model, code)]
    assert done.stdout.splitlines() == [
        "dvc repro gate@pr-fast",
        "alteron pr --base main --python .venv/bin/python",
        f"The model {said[0]}, and the code {said[1]}.",
    ]
    assert bool(done.returncode) == bool(model or code)
