"""report.html, as a reader meets it in a browser."""

import json
import re
from collections import Counter
from dataclasses import replace

import pytest
from playwright.sync_api import expect

import alteron
import toy
from alteron.compare.findings import Verdict
from alteron.corpus.store import CorpusManifest
from alteron.report.contents import ReportContents
from alteron.report.formats.pages.report import render_report
from alteron.report.ledger import LedgerEntry
from alteron.report.summary import Summary
from alteron.task.tasks import TASKS
from browser import chromium, opened, scrolls_sideways

HOSTILE = "</script></template><script>alert(1)</script><img src=x><!--{{7*7}}\"'$\\frac$\u202e\x1b[31m\x00"
SPELLED = HOSTILE.replace("\u202e", r"\u202e").replace("\x1b", r"\x1b").replace("\x00", r"\x00")

# The lowest contrast of any text against the first ground behind it.
CONTRAST = """() => {
  const light = (colour) => colour.match(/[\\d.]+/g).slice(0, 3).map((v) => v / 255)
    .map((v) => (v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4))
    .reduce((sum, v, at) => sum + v * [0.2126, 0.7152, 0.0722][at], 0.05);
  const ground = (node) => {
    const colour = getComputedStyle(node).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? ground(node.parentElement) : colour;
  };
  return Math.min(...[...document.querySelectorAll("body *")].map((node) => {
    const ratio = light(getComputedStyle(node).color) / light(ground(node));
    return Math.max(ratio, 1 / ratio);
  }));
}"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The reports on a candidate that copes with capitals, which the baseline did not, and no longer with spaces."""
    root = tmp_path_factory.mktemp("page")
    alteron.check(
        toy.write_csv(root / "reviews.csv", toy.REVIEWS),
        toy.write_model(root / "old", toy.CASE_SENSITIVE),
        toy.write_model(root / "new", toy.SPACE_SENSITIVE),
        task="topic",
        mr_ids=["generic"],
        output_dir=root / "out",
        search=False,
    )
    return root / "out"


@pytest.fixture(scope="module")
def contents(folder):
    summary = Summary.read(folder)
    return ReportContents(
        summary=summary,
        verdict=Verdict(summary.relations, summary.guards),
        changes=summary.examples,
        corpus=CorpusManifest.read(folder / "corpus"),
        task=TASKS[CorpusManifest.read(folder / "corpus").task],
        skipped={},
    )


def written(tmp_path, contents):
    (tmp_path / "report.html").write_text(render_report(contents), "utf-8")
    return tmp_path / "report.html"


def changed(contents, findings=None, **summary):
    return replace(contents, summary=contents.summary.model_copy(update=summary), verdict=findings or contents.verdict)


def edit(start, end, replacement, part=0):
    return json.dumps([[part, start, end, replacement]])


def test_the_list_is_searched_and_filtered_by_keyboard_and_by_mouse(browser, folder):
    changes = toy.read_csv(folder / "changes.csv")

    def showing(rows):
        assert rows
        expect(page.get_by_role("status")).to_have_text(f"Showing {min(10, len(rows))} of {len(rows)}")
        assert set(page.locator("#list code").all_inner_texts()) <= {row["input_id"] for row in rows}

    with opened(browser, folder / "report.html") as page:
        showing(changes)
        page.get_by_label("Search").focus()
        page.keyboard.type("HOTEL was")
        showing(found := [row for row in changes if "hotel" in row["source_text"]])
        for key in "Tab", "Tab", "ArrowDown", "ArrowDown":
            page.keyboard.press(key)
        showing([row for row in found if row["change"] == "fixed"])
        page.locator("#measure").select_option(label="space-injection")
        expect(page.get_by_role("status")).to_have_text("Nothing on this page matches")

        page.locator("#relations").get_by_role("link", name="space-injection").click()
        showing(spaces := [row for row in changes if row["measure"] == "space-injection"])
        first = page.locator("#list tbody").first
        assert first.locator(".text").all_text_contents() == [spaces[0]["source_text"], spaces[0]["followup_text"]]
        assert first.locator("td:nth-child(n+3)").all_inner_texts() == ["positive 0.900"] * 3 + ["negative 0.900 ✕"]
        expect(first.locator("ins").first).to_have_css("background-image", re.compile("gradient"))
        page.get_by_role("button", name="Show more").press("Enter")
        expect(page.locator("#list tbody")).to_have_count(min(50, len(spaces)))
        expect(page.locator("#list tbody").nth(10)).to_be_focused()


def test_the_first_screen_needs_no_script(browser, folder, contents):
    with opened(browser, folder / "report.html", java_script_enabled=False) as page:
        assert "Do not ship new" in page.locator("h1").inner_text()
        for text in contents.summary.reason, "Accuracy", "Behaviour", "alteron explain", "Edited":
            assert page.get_by_text(text).first.bounding_box()["y"] < 780, text
        assert page.locator("#list tbody").count() == 10
        assert not page.get_by_label("Search").is_visible()
        for value in contents.summary.signature.values():
            assert value in page.locator("#signature").inner_text()


def test_the_plot_is_to_scale_and_legible_on_a_phone_in_both_schemes(browser, folder, contents):
    [row] = [row for row in contents.summary.relations if row.status == "blocked"]
    with opened(browser, folder / "report.html", width=360) as page:
        strip = page.locator("#relations tbody tr").first
        zero, threshold, delta, interval = (
            strip.locator(name).evaluate("(mark) => mark.getBoundingClientRect().toJSON()")
            for name in (".zero", ".threshold", ".delta", ".interval")
        )
        unit = (zero["x"] - threshold["x"]) / row.threshold
        drawn = [(x - zero["x"]) / unit for x in (interval["left"], delta["x"] + delta["width"] / 2, interval["right"])]
        assert drawn == pytest.approx([row.delta_low, row.delta, row.delta_high], abs=0.005)
        box = strip.locator("svg").bounding_box()
        assert box["y"] < delta["top"] < delta["bottom"] < box["y"] + box["height"]
        label = page.locator("#relations text").get_by_text("0", exact=True).bounding_box()
        assert label["x"] + label["width"] / 2 == pytest.approx(zero["x"], abs=1.5)
        assert label["height"] >= 11
        assert f"{row.delta_low:.3f} to {row.delta_high:.3f}".replace("-", "−") in strip.inner_text()
        assert not scrolls_sideways(page)

        colours = set()
        for scheme in "light", "dark":
            page.emulate_media(color_scheme=scheme)
            colours.add(strip.locator(".delta").evaluate("(mark) => getComputedStyle(mark).fill"))
            assert page.evaluate(CONTRAST) >= 4.5
        assert len(colours) == 2


def everywhere(contents, text, rows=1, relations=1):
    """ReportContents with every section, and with `text` wherever a user's words can be."""
    row = replace(contents.summary.relations[0], measure=text, status="blocked", intended_reason=text)
    parts = [replace(row, subset=f"{text}{at}") for at in range(rows)]
    names = [f"{text}{at}" for at in range(relations)]
    answers = {f"{side}_prediction_{age}": text for side in ("source", "followup") for age in ("old", "new")}
    pair = replace(contents.changes[0], measure=names[0], variant=text, source_label=text, **answers)
    pair = replace(pair, source_text=text, source_text_pair=text, edits=edit(0, 0, text, part=1), against="reference")
    entry = LedgerEntry(
        version=text,
        reason=text,
        intended=[text],
        accuracy=None,
        pass_rates=dict.fromkeys(names, 0.5),
        model_fingerprint="",
        corpus_sha256="",
    )
    classes = [replace(part, measure="class-recall") for part in parts]
    verdict = Verdict([replace(row, measure=name) for name in names], classes, parts, parts, parts)
    words = dict.fromkeys(("baseline_version", "candidate_version", "reference_version", "profile", "reason"), text)
    [info, *_] = contents.corpus.relations.values()
    return replace(
        changed(contents, verdict, notes=[text] * rows, causes=[text] * rows, examples=[pair] * 2, **words),
        changes=[replace(pair, measure=name) for name in names],
        corpus=contents.corpus.model_copy(update={"relations": dict.fromkeys(names, info)}),
        skipped={name: dict.fromkeys(names[:5], 1) for name in ("", *names)},
        history=[entry] * rows,
    )


def test_hostile_text_stays_text(browser, contents, tmp_path):
    path = written(tmp_path, everywhere(contents, HOSTILE, relations=12))
    assert not re.search("[\x00-\x09\x0b-\x1f\u202e]", path.read_text("utf-8"))
    with opened(browser, path, width=360) as page:
        assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)
        start = SPELLED[:55]
        for part in "verdict examples notes relations guards slices fairness drift intended history changes".split():
            assert start in page.locator(f"#{part}").inner_text(), part
        assert start in page.locator("#skipped").inner_text()
        assert start in page.title()
        page.get_by_label("Search").fill("</template><script>")
        expect(page.get_by_role("status")).to_have_text("Showing 10 of 12")
        page.locator("#measure").select_option(index=12)
        assert page.locator("#list .text").all_text_contents() == [SPELLED] * 3 + [SPELLED * 2]
        assert page.locator("#list td small").first.inner_text() == "First text"
        assert not scrolls_sideways(page)


def test_the_policy_stops_code_that_is_not_the_pages_own(browser, folder, tmp_path):
    html = (folder / "report.html").read_text("utf-8")
    (tmp_path / "page.html").write_text(html.replace("<main>", "<main><script>document.title='ran'</script>"), "utf-8")
    with (
        pytest.raises(AssertionError, match="Content Security Policy"),
        opened(browser, tmp_path / "page.html") as page,
    ):
        title = page.title()
    assert title.startswith("Blocked")


def test_100_000_broken_pairs_share_the_room_and_the_rest_are_counted(browser, contents, tmp_path):
    pair = contents.changes[0]
    long = replace(pair, measure="long", source_text='"' * 500_000, edits=edit(250_000, 250_001, "needle"))
    few = replace(pair, measure="few")
    changes = [pair] * 97_995 + [long] * 2_000 + [few] * 5 + [replace(few, change="fixed")] * 3
    path = written(tmp_path, replace(contents, changes=changes))
    assert path.stat().st_size < 5_000_000

    items = re.findall(r'<tbody data-change="\w+" data-measure="baseline:(.+?)"(.*?)</tbody>', path.read_text(), re.S)
    items = items[2:]  # the first screen's examples
    shown, room = Counter(name for name, _ in items), Counter()
    for name, markup in items:
        room[name] += len(markup)
    assert shown["few"] == 8
    assert room["long"] == pytest.approx(room[pair.measure], rel=0.1)
    with opened(browser, path) as page:
        said = page.locator("#changes > p").first.inner_text()
        assert "100,000 broken and 3 fixed" in said
        assert f"lists {len(items):,} and leaves out {len(changes) - len(items):,}" in said
        assert "changes.csv has them all" in said
        page.get_by_text("What is left out").click()
        assert f"long\t{2000 - shown['long']:,} of 2,000" in page.locator("#left-out").inner_text()
        page.get_by_label("Search").fill("needle")
        expect(page.get_by_role("status")).to_have_text(f"Showing 10 of {shown['long']:,}")
        assert page.locator("*").count() < 2000


def test_the_page_stays_small_when_everything_is_long_and_numerous(contents):
    full = everywhere(contents, '"' * 250, rows=3000, relations=300)
    text = '"' * 5000
    full = changed(full, notes=[text] * 3000, causes=[text] * 3000, reason=text)
    html = render_report(replace(full, changes=full.changes * 10))
    assert len(html.encode()) < 5_000_000
    assert "slices.csv</a> has the other 2,988" in html
    assert "regression_report.csv</a> has the other 200" in html
    assert re.search("the other relations</th><td[^>]*>1,000 of 1,000", html)


@pytest.mark.parametrize(
    ("verdict", "phrases"),
    [
        ("passed", ["Nothing blocks new", "alteron accept"]),
        ("inconclusive", ["No verdict on new", "alteron relations list"]),
    ],
)
def test_sections_with_nothing_to_say_say_so_or_are_left_out(contents, verdict, phrases):
    empty = replace(changed(contents, Verdict([]), verdict=verdict, examples=[], relations=[]), changes=[])
    html = render_report(empty)
    for phrase in *phrases, "No pair broke", "No relation could be judged", "Not in this profile":
        assert phrase in re.sub("<.*?>", "", html)
    assert set(re.findall('href="#(.*?)"', html)) == {"relations", "guards", "changes", "skipped", "signature"}


@pytest.mark.parametrize(
    ("low", "high", "labels"),
    [(-1, 1, "−1 −0.5 0 +0.5 +1"), (-0.3, -0.1, "−0.3 −0.2 −0.1 0"), (0, 0, "−0.06 −0.04 −0.02 0")],
)
def test_the_plots_axis_has_round_numbers_at_any_range(contents, low, high, labels):
    row = replace(contents.summary.relations[0], delta=low, delta_low=low, delta_high=high)
    html = render_report(changed(contents, Verdict([row])))
    assert re.findall("<text .*?>(.*?)</text>", html) == labels.split()


def test_the_page_names_no_folder(folder):
    assert str(folder.parent) not in (folder / "report.html").read_text("utf-8")
