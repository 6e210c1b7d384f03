"""The terminal, report.md, junit.xml and changes.csv."""

import os
import pty
import re
import shlex
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import cmarkgfm
import pytest
from hypothesis import given
from hypothesis import strategies as st
from junitparser import Error, Failure, JUnitXml

import toy
from alteron.relations.interface import Edit, apply_edits
from alteron.report.formats.markup import escape_markdown
from alteron.report.wording.highlight import segments

HOSTILE = "<script>alert(1)</script> a|b \\| `x` ``` @octocat #12 [red]r[/red] \x1b[31m\x07\x08\u202e\ufffe ]]> $x$"
RAW = re.compile("[\x00-\x09\x0b-\x1f\x7f\u202e]")


class Rendered(HTMLParser):
    """Markdown as GitHub's own parser reads it."""

    def __init__(self, markdown):
        super().__init__()
        self.tags, self.text, self.prose, self.in_code = [], "", "", False
        self.feed(cmarkgfm.github_flavored_markdown_to_html(markdown, cmarkgfm.Options.CMARK_OPT_UNSAFE))
        self.close()

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.in_code |= tag == "code"

    def handle_endtag(self, tag):
        self.in_code &= tag != "code"

    def handle_data(self, data):
        self.text += data
        self.prose += "" if self.in_code else data


def cases():
    return {(suite.name, case.name): case for suite in JUnitXml.fromfile("out/junit.xml") for case in suite}


def test_a_block_says_what_broke_and_what_to_run(check, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    toy.write_model("my new", prepare=toy.SPACE_SENSITIVE)
    out = check("--mr-ids generic", 1, candidate="'my new'").out

    assert out.startswith("Blocked: do not ship my new in place of old.\n  - Putting spaces inside words changes the")
    assert "Blocked: my new regressed against old on space-injection" in out
    assert max(map(len, out.splitlines())) <= 80
    assert "\x1b" not in out
    shown = re.findall(r"Broken: space-injection, labelled positive\n  - (.*)\n  \+ (.*)\n.*\n    new: (.*)", out)
    assert len(shown) == 3
    for source, followup, answers in shown:
        assert "[ ]" in followup
        assert followup.replace("[ ]", "") == source
        assert answers == "positive 0.90 -> negative 0.90"
    command = re.search(r"alteron explain.*", out.replace("\\\n", ""))[0]
    assert shlex.split(command)[2:] == ["--report-dir", "out", "--baseline", "old", "--candidate", "my new"]

    [row] = [row for row in toy.read_csv("out/regression_report.csv") if row["release_blocked"] == "True"]
    broken = [change for change in toy.read_csv("out/changes.csv") if change["measure"] == "space-injection"]
    assert len(broken) == int(row["newly_failing"]) > 0
    failed = {name: case.result for (_, name), case in cases().items() if case.is_failure}
    assert [name for name in failed if "[" not in name] == ["space-injection"]
    assert isinstance(failed["space-injection"][0], Failure)
    assert broken[0]["source_text"] in failed["space-injection"][0].text
    assert {"accuracy", "negative-flips", "capitalization", "keyboard-typo"} < {name for _, name in cases()}
    page = Rendered(Path("out/report.md").read_text("utf-8"))
    assert "Alteron: ⛔ Blocked" in page.text
    assert "sha256" not in page.text
    assert shown[0][1] in page.text
    assert page.tags.count("tr") == (1 + 2 + 3) + (1 + 2)  # the guards and relations, and the classes


def test_fixed_pairs_are_listed_and_a_pass_shows_no_examples(check):
    toy.write_model("old", prepare=toy.CASE_SENSITIVE)
    out = check(code=0).out

    changes = toy.read_csv("out/changes.csv")
    assert {(row["measure"], row["change"], row["variant"]) for row in changes} == {
        ("capitalization", "fixed", "upper")
    }
    assert {(row["followup_prediction_old"], row["followup_prediction_new"]) for row in changes} == {
        ("negative", "positive")
    }
    assert "Broken" not in out
    assert "alteron explain" not in out
    assert all(case.is_passed for case in cases().values())


def test_lost_accuracy_shows_the_sources_that_are_newly_wrong(check):
    toy.write_model("new", prepare=f"{toy.ROBUST}.replace('superb', '')")
    out = check(code=1).out

    assert re.search(
        r"Broken: accuracy, labelled positive\n  \| \w+ \w+ was superb.\n.*\n    new: negative 0.90\n", out
    )
    wrong = {row["source_text"] for row in toy.read_csv("out/changes.csv") if row["measure"] == "accuracy"}
    assert wrong == {text for text, _ in toy.REVIEWS if "superb" in text}
    assert cases()["alteron.guards", "accuracy"].is_failure


def test_drift_shows_the_pairs_that_broke_against_the_reference(run, ci):
    toy.write_model("new", prepare=toy.CASE_SENSITIVE)
    run(
        "alteron snapshot baseline --no-search --model-dir new --model-version v2 --corpus-dir corpus "
        "--output-dir later",
        0,
    )
    out = ci("--baseline-snapshot-dir later --reference-snapshot-dir base", 1).out

    assert "Broken: capitalization (upper), labelled positive, against the reference" in out
    assert {row["against"] for row in toy.read_csv("out/changes.csv")} == {"reference"}
    assert [key for key, case in cases().items() if case.is_failure] == [("alteron.drift", "capitalization")]
    assert "--baseline-snapshot-dir base --baseline REFERENCE_MODEL" in " ".join(out.replace("\\", "").split())
    assert "alteron augment" in out
    page = Path("out/report.html").read_text("utf-8")
    assert "drift from <bdi>v1</bdi>" in page
    assert "Old: <bdi>v1</bdi>" in page
    assert "--corpus-dir CORPUS_DIR" in run("alteron gate --report-dir out", 1).out


def test_junit_is_not_green_without_a_verdict(check):
    toy.write_csv("reviews.csv", toy.REVIEWS[:20])
    check(code=2)

    [error] = cases()["alteron.verdict", "enough evidence"].result
    assert isinstance(error, Error)
    assert cases()["alteron.relations", "capitalization"].is_skipped
    assert "No verdict" in Path("out/report.md").read_text("utf-8")


def test_a_long_table_folds_what_cannot_block_and_did_not_fall(check):
    toy.write_model("new", prepare=toy.CASE_SENSITIVE)
    out = check("--mr-ids surface", 1).out

    total = len(toy.read_csv("out/regression_report.csv"))
    assert f"{total - 2} more, which block only on a collapse" in out
    assert "char-swap" not in out
    assert "* space-injection" in out
    assert re.search(r"Too little evidence: \d+ minor relations\.", out)
    assert "| char-swap |" in Path("out/report.md").read_text("utf-8")


def test_hostile_text_stays_text_in_every_format(run, check):
    label = "<b>@team|`x`\x1b[0m"
    rows = [(f"={HOSTILE}\n::error::{text}", label if gold == "positive" else gold) for text, gold in toy.REVIEWS]
    toy.write_csv("reviews.csv", rows)
    version = "@v2|<i>\n::error::[bold]\x1b"
    toy.write_model(version, prepare=toy.CASE_SENSITIVE)
    for folder in "old", version:
        toy.edit(f"{folder}/loader.py", '"POSITIVE"', repr(label))
    toy.edit(f"{version}/loader.py", "in GOOD", "in GOOD[:2]")
    out = check(code=1, candidate=shlex.quote(version)).out

    assert not RAW.search(out)
    assert "[red]r[/red]" in out
    assert r"\x1b[31m" in out
    assert not re.search(r"^\s*::", out, re.M)

    markdown = Path("out/report.md").read_text("utf-8")
    page = Rendered(markdown)
    assert not RAW.search(markdown)
    assert not {"script", "b", "i", "a", "img", "em"} & set(page.tags)
    assert not set("@<$#|") & set(page.prose)
    assert "@octocat" in page.text
    assert "[<b>@team|`x`\\x1b[0m]" in page.text
    assert page.tags.count("td") == 8 * (page.tags.count("tr") - 4) + 5 * 2  # each row of both tables is whole

    assert "<script>alert(1)</script>" in cases()["alteron.guards", "accuracy"].result[0].text
    assert all(row["source_text"].startswith("'=<script>") for row in toy.read_csv("out/changes.csv"))


def test_markdown_stays_within_githubs_limit(run, check):
    filler = " 漢@" * 400
    toy.write_csv("reviews.csv", [(text + filler, label) for text, label in toy.REVIEWS])
    toy.write_model("new", prepare=toy.CASE_SENSITIVE)
    waiver = "  - {relation: keyboard-typo, max_drop: 0.1, candidate: new, reason: '%s'}\n"
    Path("alteron.yaml").write_text("intended_changes:\n" + (waiver % filler) * 40, "utf-8")
    check(code=1)

    markdown = Path("out/report.md").read_text("utf-8")
    assert 50_000 < len(markdown.encode()) < 65_536
    assert "Some parts were left out" in markdown
    assert "| capitalization |" in markdown
    assert "Newly broken" in markdown


@pytest.mark.parametrize("no_color", [False, True])
def test_a_terminal_gets_colour_unless_told_otherwise(check, no_color):
    toy.write_model("new", prepare=toy.CASE_SENSITIVE)
    check(code=1)
    reader, writer = pty.openpty()
    environment = {"TERM": "xterm", "COLUMNS": "80", "NO_COLOR": "1" if no_color else ""}
    command = [Path(sys.executable).with_name("alteron"), "gate", "--report-dir", "out"]
    with subprocess.Popen(command, stdout=writer, env=os.environ | environment):
        out = b""
        while b"more.jsonl" not in out:
            out += os.read(reader, 65536)
    os.close(writer)
    os.close(reader)

    assert bool(re.search(rb"\x1b\[(\d;)?3\dm", out)) != no_color
    assert max(map(len, re.sub(r"\x1b\[[\d;]*m", "", out.decode()).splitlines())) <= 80


@given(st.text(st.sampled_from("ab1 `|\\@#<>&*_~$[]()!:.,;-+/wWh"), min_size=1))
def test_any_words_render_as_themselves(text):
    page = Rendered(f"a {escape_markdown(text)} z")
    assert page.text == f"a {text} z\n"
    assert set(page.tags) <= {"p", "code"}
    assert not set("@#$<") & set(page.prose)


@st.composite
def edited(draw):
    text = draw(st.text("ab ", max_size=400))
    cuts = sorted(draw(st.lists(st.integers(0, len(text)), max_size=12)))
    spans = zip(cuts[::2], cuts[1::2], strict=False)
    return text, [Edit(start, end, draw(st.text("ac ", max_size=200))) for start, end in spans]


def side(pieces, without):
    return "".join(piece.text for piece in pieces if piece.kind != without)


@given(edited())
def test_segments_give_back_both_texts_or_fit_their_room(case):
    text, edits = case
    whole, cut = segments(text, edits, 2000), segments(text, edits, 100)
    assert side(whole, "added") == text
    assert side(whole, "removed") == apply_edits((text,), edits).text
    for without in "added", "removed":
        assert len(side(cut, without)) <= 110
        assert side(cut, without) == side(whole, without) or "..." in side(cut, without)


def test_an_edit_deep_in_a_long_text_is_shown_and_an_invisible_one_is_spelled_out():
    pieces = segments("x" * 5000 + "superb" + "y" * 5000, [Edit(5003, 5003, "\u200d")], 100)
    assert re.fullmatch(r"\.\.\.x+sup\\u200derby+\.\.\.", side(pieces, "removed"))
