"""The tutorial, followed as it is written, in a shell outside the checkout."""

import re
import shutil

import toy
from manual import PAGES, SECTIONS, blocks

STEPS = re.findall(r"```(\w+)\n(.*?)```", PAGES["docs/tutorial.md"].partition("## Two versions")[2], re.DOTALL)


def assert_shows(excerpt, output):
    pattern = ".*".join(re.escape(part.strip()) for part in excerpt.split("...\n"))
    assert re.fullmatch(pattern, re.sub(r" +\n", "\n", output), re.DOTALL), output


def follow(shell):
    shutil.copy(toy.ROOT / "data/sources/reviews.csv", shell.root)
    for (kind, text), (_, shown) in zip(STEPS, [*STEPS[1:], ("", "")], strict=True):
        if kind == "python":
            (shell / text.split()[1]).write_text(text)
        elif kind == "diff":
            old, new = (line[1:] for line in text.splitlines())
            code = (shell / "v2.py").read_text()
            assert old in code
            (shell / "v2.py").write_text(code.replace(old, new))
        elif kind == "sh":
            output = shell.run(f"set -e\n{text}", succeeds="\nBlocked: " not in shown)
        else:
            assert_shows(text, output)


def test_the_tutorial_gives_the_output_that_it_shows(shell):
    follow(shell)
    assert [kind for kind, _ in STEPS].count("text") == 5
    assert {".github/workflows/alteron.yml", "accepted.json", "v2.py"} <= set(shell.run("git ls-files").split())
    [rows] = blocks(SECTIONS["tutorial.md#Install"], "csv")
    assert (shell / "reviews.csv").read_text().startswith(rows)
