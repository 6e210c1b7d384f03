"""An output folder takes one run at a time, and a run replaces only what Alteron wrote."""

import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import alteron
import toy
from repos import Repo

RELEASED = toy.ROOT / "tests/released/format-1"
BUSY = "another Alteron run is writing here", "Wait for it to end"
FOREIGN = "would be overwritten", "Move or delete it"

CHECK = (
    "alteron check reviews.csv --no-search --task topic --baseline old --candidate new "
    f"--mr-ids {toy.QUICK} --output-dir"
)
CORPUS = f"alteron corpus generate --topic-source reviews.csv --mr-ids {toy.QUICK} --output-dir"
SNAPSHOT = "alteron snapshot baseline --no-search --model-dir new --model-version v2 --corpus-dir corpus --output-dir"
STORED = "--corpus-dir corpus --baseline-snapshot-dir base"
DIFF = f"alteron diff --no-search {STORED} --candidate-snapshot-dir base --output-dir"
CI = f"alteron-ci --no-search {STORED} --candidate-model-dir new --candidate-version v2 --output-dir"
EXPLAIN = "alteron explain --baseline old --candidate new --budget 50 --report-dir"
PR = "alteron pr --repo repo --base HEAD~1 --output-dir"


def put(path, text="mine"):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def hidden(folder):
    return list(Path(folder).rglob(".*"))


def break_models():
    """From here on, a run that gets as far as a model fails with another message."""
    for folder in "old", "new":
        put(f"{folder}/loader.py", "1 / 0")


@pytest.fixture
def repo(run):
    """A change that needs no test to run."""
    repo = Repo(Path("repo").resolve())
    repo.commit("Start", {"README.md": "a"})
    repo.commit("Reword", {"README.md": "b"})


def check_while(action):
    """Run `alteron.check` into `out`, call `action` in another thread meanwhile, and return both results."""
    done = []

    def model(texts):
        if not done:
            with ThreadPoolExecutor(1) as pool:
                done.append(pool.submit(action))
        return ["positive" if any(word in text.lower() for word in toy.GOOD) else "negative" for text in texts]

    result = alteron.check("reviews.csv", "old", model, task="topic", mr_ids="capitalization", output_dir="out")
    return result, done[0].result()


def test_a_second_run_of_any_command_stops_and_the_first_keeps_its_verdict(run, ci, repo):
    toy.write_model("new", toy.CASE_SENSITIVE)
    Path("link").symlink_to("out")
    lines = [f"{command} out" for command in (CHECK, CORPUS, SNAPSHOT, DIFF, CI, EXPLAIN, PR)]
    lines += [f"{CHECK} link", f"{CORPUS} out/corpus"]
    lines += [f"{SNAPSHOT} out/snapshots/{role}" for role in ("baseline", "candidate")]
    result, others = check_while(lambda: [run(line) for line in lines])
    for other in others:
        other.failed_with(*BUSY)
    assert result.passed
    run("alteron gate --report-dir out", 0)
    assert hidden("out") == []
    run(f"{CHECK} out", 1)


def test_a_second_call_of_the_python_api_stops(inputs):
    with pytest.raises(alteron.AlteronError, match=BUSY[0]):
        check_while(lambda: alteron.check("reviews.csv", "old", "new", task="topic", output_dir="out"))


@pytest.mark.parametrize(
    ("first", "second", "inside"),
    [
        (f"{CORPUS} other", f"{CORPUS} other", "run.corpus.read_sources"),
        (f"{SNAPSHOT} other", f"{SNAPSHOT} other", "run.snapshot.start_recording"),
        (f"{DIFF} other", f"{CI} other", "run.diff.compare"),
        (f"{CI} other", f"{DIFF} other", "run.snapshot.start_recording"),
        (f"{EXPLAIN} out", f"{CHECK} out", "run.afterwards.explain.analyse"),
        (f"{PR} other", f"{PR} other", "pr.gate.read_change"),
        (
            *["alteron augment reviews.csv --report-dir out --output more.csv"] * 2,
            "run.afterwards.augment.examples.read_training",
        ),
    ],
    ids=["corpus", "snapshot", "diff", "ci", "explain", "pr", "augment"],
)
def test_a_command_holds_its_output_during_its_work(run, ci, repo, monkeypatch, first, second, inside):
    if "--report-dir" in first:
        toy.write_model("new", toy.CASE_SENSITIVE)
        run(f"{CHECK} out", 1)
    others = []

    def work(*_):
        monkeypatch.setattr(f"alteron.{inside}", None)
        with ThreadPoolExecutor(1) as pool:
            others.append(pool.submit(run, second).result())
        raise alteron.AlteronError("enough")

    monkeypatch.setattr(f"alteron.{inside}", work)
    run(first).failed_with("enough")
    others[0].failed_with(*BUSY)
    assert not list(Path().rglob("*.alteron-lock"))
    assert not Path("other").exists()


# Pauses once three reports have moved into place, until it is killed.
PAUSED = """
import pathlib, sys
from alteron.cli import main
replace = pathlib.Path.replace
def pause(path, target):
    if len(list(pathlib.Path("out").glob("*.csv"))) == 3:
        print("paused", flush=True)
        sys.stdin.read()
    return replace(path, target)
pathlib.Path.replace = pause
main()
"""


def test_a_killed_run_leaves_the_folder_neither_locked_nor_spoiled(run, ci):
    command = [sys.executable, "-c", PAUSED, *DIFF.split()[1:], "out"]
    environment = os.environ | {"ALTERON_CACHE_DIR": "another-cache"}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as first:
        assert first.stdout.readline().strip() == b"paused"
        second = ci()
        first.kill()
    second.failed_with(*BUSY)
    run("alteron gate --report-dir out").failed_with("no ci_summary.json")
    ci(code=0)
    assert hidden("out") == []


def test_folders_and_files_with_other_names_are_kept(check):
    names = [".writing-notes/a.txt", ".alteron-staging-notes/a.txt", "corpus/.writing-notes/a.txt", "notes.md"]
    for name in names:
        put(f"out/{name}")
    check(code=0)
    check(code=0)
    assert [Path("out", name).read_text() for name in names] == ["mine"] * len(names)


@pytest.mark.parametrize(
    ("name", "text", "after_a_run"),
    [
        ("metrics.json", '{"pass_rate_delta": {}}', False),
        ("deltas.csv", "measure,delta\nloss,0.1\n", True),
        ("report.md", "mine", True),
        ("ci_summary.json", '{"reports_written": ["report.md"]}', False),
        ("corpus/corpus_manifest.json", "mine", False),
        ("corpus/samples/capitalization.csv", "mine", True),
        ("snapshots/baseline/sources.csv", "mine", False),
        ("snapshots/candidate/UNFINISHED", "mine", False),
    ],
)
def test_a_users_file_stops_the_run_before_a_model_loads(run, check, name, text, after_a_run):
    if after_a_run:
        check(code=0)
    put(f"out/{name}", text)
    break_models()
    check().failed_with(f"out/{name}", *FOREIGN)
    assert Path("out", name).read_text() == text
    run("alteron gate --report-dir out", 2)


def test_a_report_with_a_line_added_is_kept_and_moving_it_is_enough(ci):
    ci(code=0)
    toy.edit("out/report.md", "\n", "\nSigned off.\n")
    ci().failed_with("out/report.md:", *FOREIGN)
    assert "Signed off." in Path("out/report.md").rename("kept.md").read_text()
    ci(code=0)


def test_a_snapshot_stops_before_its_model_loads(run, ci):
    put("snap/capitalization.csv")
    break_models()
    run(f"{SNAPSHOT} snap").failed_with("snap/capitalization.csv", *FOREIGN)
    assert toy.contents("snap") == {"capitalization.csv": b"mine"}


def test_a_reviewed_sample_is_kept_when_its_relation_is_dropped(run, inputs):
    run(f"{CORPUS} corpus", 0)
    put("corpus/samples/capitalization.csv")
    run(f"{CORPUS.replace(' capitalization', '')} corpus", 0)
    assert Path("corpus/samples/capitalization.csv").read_text() == "mine"
    assert not Path("corpus/capitalization.csv").exists()


def test_a_manifest_cannot_claim_a_file_outside_its_folder(run, inputs):
    run(f"{CORPUS} corpus", 0)
    shutil.copy("corpus/sources.csv", "copy.csv")
    toy.edit("corpus/corpus_manifest.json", '"capitalization.csv"', '"../copy.csv"')
    toy.rehash("corpus")
    Path("corpus/capitalization.csv").unlink()
    run(f"{CORPUS} corpus", 0)
    assert Path("copy.csv").exists()


@pytest.mark.parametrize("target", ["mine.txt", "absent.txt"])
@pytest.mark.parametrize("name", ["report.md", ".alteron-lock", "corpus/samples", "snapshots/candidate/UNFINISHED"])
def test_a_link_is_neither_replaced_nor_written_through(check, name, target):
    put("mine.txt")
    Path("out", name).parent.mkdir(parents=True)
    Path("out", name).symlink_to(Path(target).absolute())
    check().failed_with(f"out/{name}:")
    assert Path("out", name).is_symlink()
    assert Path("mine.txt").read_text() == "mine"
    assert not Path("absent.txt").exists()


def test_a_file_that_is_replaced_keeps_its_link_and_its_mode(run, ci):
    run("alteron corpus export --corpus-dir corpus --output inputs.csv", 0)
    Path("inputs.csv").chmod(0o600)
    Path("link.csv").symlink_to("inputs.csv")
    run("alteron corpus export --corpus-dir corpus --output link.csv", 0)
    assert Path("link.csv").is_symlink()
    assert Path("inputs.csv").stat().st_mode & 0o777 == 0o600


def test_a_file_that_appears_during_the_run_is_kept(inputs):
    with pytest.raises(alteron.AlteronError, match=FOREIGN[0]):
        check_while(lambda: put("out/report.md"))
    assert Path("out/report.md").read_text() == "mine"


def test_an_edited_explanation_outlives_explain_and_the_next_report(run, check):
    check(code=0)
    run(f"{EXPLAIN} out", 0)
    put("out/explain.html")
    run(f"{EXPLAIN} out").failed_with("out/explain.html", *FOREIGN)
    check(code=0)
    assert Path("out/explain.html").read_text() == "mine"
    assert not Path("out/explain.json").exists()


@pytest.mark.parametrize("name", ["report.md", "metrics.json", "reproducers/test_finding_2.py"])
def test_pr_keeps_a_file_put_among_its_reports(run, repo, name):
    run(f"{PR} out", 0)
    run(f"{PR} out", 0)
    put(f"out/{name}")
    run(f"{PR} out").failed_with(f"out/{name}", *FOREIGN)
    assert toy.contents("out") == {name: b"mine"}


def test_older_reports_that_git_checks_out_are_replaced(ci):
    toy.write_model("new", toy.CASE_SENSITIVE)
    ci(code=1)
    older = {name: Path("out", name).read_bytes() for name in ("report.md", "metrics.json", "deltas.csv")}
    toy.write_model("new")
    ci(code=0)
    expected = toy.contents("out")
    for in_a_clone in False, True:
        if in_a_clone:
            shutil.rmtree("out")
            Path("out").mkdir()
        for name, content in older.items():
            Path("out", name).write_bytes(content)
        ci(code=0)
        assert toy.contents("out") == expected


def test_released_folders_are_rewritten_and_nothing_in_them_is_lost(run, repo):
    shutil.copytree(RELEASED, ".", dirs_exist_ok=True)
    put("reports/pr-fast/report.md")
    before = toy.contents("reports/pr-fast")
    run(
        "alteron snapshot create --model-dir models/v3 --model-version v3 --corpus-dir data/corpus "
        "--output-dir snapshots/v3/pr-fast",
        0,
    )
    diff = (
        "alteron diff --corpus-dir data/corpus --baseline-snapshot-dir snapshots/v2/baseline "
        "--candidate-snapshot-dir snapshots/v3/pr-fast --output-dir reports/pr-fast"
    )
    assert "moved to reports/pr-fast/earlier-1" in run(diff, 0).err
    assert "moved" not in run(diff, 0).err
    assert toy.contents("reports/pr-fast/earlier-1") == before
    run("alteron gate --report-dir reports/pr-fast", 1)

    put("pr/reproducers/test_finding_1.py")
    run(f"{PR} pr", 0)
    assert toy.contents("pr/earlier-1") == toy.contents(RELEASED / "pr") | {"reproducers/test_finding_1.py": b"mine"}
    run(f"{CORPUS.replace('reviews.csv', 'data/sources/reviews.csv')} data/corpus", 0)
    assert not Path("data/corpus/thanks.csv").exists()


def test_an_explanation_without_hashes_is_set_aside(run, check):
    check(code=0)
    put("out/explain.json", json.dumps({"signature": {"seed": "42"}, "format_version": 1}))
    put("out/explain.html")
    run(f"{EXPLAIN} out", 0)
    assert Path("out/earlier-1/explain.html").read_text() == "mine"


def test_a_file_named_outdated_is_the_users(check):
    put("out/OUTDATED")
    check(code=0)
    assert Path("out/OUTDATED").read_text() == "mine"
