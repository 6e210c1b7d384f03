"""Stale, partial, mismatched or empty evidence exits 2 with its cause, and never passes."""

import shutil
from pathlib import Path

import pytest

import toy

DIFF = (
    "alteron diff --no-search --corpus-dir corpus --baseline-snapshot-dir base "
    "--candidate-snapshot-dir snap --output-dir out"
)
CREATE = "alteron snapshot create --no-search --model-dir new --model-version v2 --corpus-dir corpus --output-dir snap"


@pytest.fixture
def refused(run, ci):
    """After a passing run, assert that the next one fails and leaves no verdict for `gate` to pass on."""
    ci("", 0)

    def call(*phrases):
        ci().failed_with(*phrases)
        run("alteron gate --report-dir out").failed_with("no ci_summary.json")

    return call


def change_lines(path, change):
    path = Path(path)
    path.write_bytes(b"".join(change(path.read_bytes().splitlines(keepends=True))))


@pytest.mark.parametrize("name", ["capitalization.csv", "sources.csv"])
def test_an_edited_corpus_file(refused, name):
    toy.edit(f"corpus/{name}", "superb", "sublime")
    refused(f"corpus/{name}", "edited or truncated")


def test_an_edited_corpus_whose_manifest_was_made_to_agree(refused):
    toy.edit("corpus/capitalization.csv", "SUPERB", "superb")
    toy.rehash("corpus")
    refused("taken on another corpus")


def test_a_missing_corpus_file(refused):
    Path("corpus/space-injection.csv").unlink()
    refused("corpus/space-injection.csv: missing")


def test_a_snapshot_from_another_corpus(run, refused):
    run("alteron corpus generate --sa-source reviews.csv --mr-ids generic --seed 1 --output-dir corpus", 0)
    refused("this snapshot of v1 was taken on another corpus")


@pytest.mark.parametrize("name", ["capitalization.csv", "sources.csv"])
@pytest.mark.parametrize("rehashed", [False, True])
def test_a_truncated_snapshot(refused, name, rehashed):
    change_lines(f"base/{name}", lambda lines: lines[:-1])
    if rehashed:
        toy.rehash("base")
    refused(f"base/{name}", "truncated")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda lines: [*lines[:-1], lines[1]], "duplicate id"),
        (lambda lines: [lines[0], *reversed(lines[1:])], "not those of the corpus"),
        (lambda lines: [line.replace(b"0.9", b"nan") for line in lines], "source_score"),
        (lambda lines: [*lines[:-1], lines[-1][:30]], "cut short"),
    ],
)
def test_a_snapshot_with_bad_rows_whose_manifest_was_made_to_agree(refused, change, message):
    change_lines("base/capitalization.csv", change)
    toy.rehash("base")
    refused("base/capitalization.csv", message)


@pytest.mark.parametrize("name", ["capitalization.csv", "sources.csv"])
def test_duplicate_ids_in_a_corpus(run, ci, name):
    change_lines(f"corpus/{name}", lambda lines: [*lines, lines[1]])
    toy.rehash("corpus")
    run(CREATE).failed_with(f"corpus/{name}: duplicate id")


@pytest.mark.parametrize("name", ["base/snapshot_manifest.json", "corpus/corpus_manifest.json"])
def test_a_damaged_or_newer_manifest(refused, name):
    toy.edit(name, '"format_version": 1', '"format_version": 99')
    refused(name, "format version 99", "Upgrade")
    change_lines(name, lambda lines: lines[:5])
    refused(name, "cut short")


@pytest.mark.parametrize(
    ("predict", "message"),
    [
        ("[answer(t) | {'score': float('nan')} for t in texts]", "the score NaN"),
        ("[{'positive': 0.9, 'negative': float('nan')} for t in texts]", "the score NaN"),
        ("[answer(t) | {'score': float('inf')} for t in texts]", "the score inf"),
        ("[{'positive': 0.4, 'negative': -2.5} for t in texts]", "the score -2.5"),
        ("[answer(t) for t in texts[1:]]", "too few results: 31 for 32 inputs"),
        ("[answer(t) for t in texts * 2]", "too many results: 64 for 32 inputs"),
        (
            "[{'label': 'LABEL_1', 'score': 0.9} for t in texts]",
            "unknown label 'LABEL_1'; the data has negative, positive. No mapping",
        ),
        ("[[0.1, 0.9] for t in texts]", "returned [0.1, 0.9] for an input"),
        ("[{'label': 'positive', 'p': 1} for t in texts]", "returned {'label': 'positive', 'p': 1} for an input"),
        ("None", "returned None"),
        ("(_ for _ in ()).throw(__import__('asyncio').CancelledError)", "CancelledError"),
        ("1 / 0", "ZeroDivisionError"),
        ("__import__('sys').exit(0)", "SystemExit"),
    ],
)
def test_a_broken_model(refused, predict, message):
    toy.write_model("new", predict=predict)
    refused("Model v2", message)


def test_a_missing_model(refused):
    shutil.rmtree("new")
    refused("new: no such folder")


def test_no_matched_examples_and_nothing_else_that_blocks(run, ci):
    toy.write_model(
        "new", predict="[{'negative' if answer(t)['label'] == 'POSITIVE' else 'positive': 1} for t in texts]"
    )
    Path("alteron.yaml").write_text(
        "guards: {accuracy: &warn {severity: soft-warning}, class_recall: *warn, class_precision: *warn}"
    )
    assert "no matched examples" in ci("", 2).out
    assert "no matched examples" in run("alteron gate --report-dir out", 2).out


def test_no_blocking_relation(check):
    assert "None is selected" in check("--mr-ids keyboard-typo", 2).out


def test_a_sample_too_short_for_the_profile(run, ci):
    Path("alteron.yaml").write_text("profiles: {small: {sample_size: 40}}")
    run(f"{CREATE} --profile small --baseline-snapshot-dir base", 0)
    run(f"{DIFF} --profile release-full").failed_with("candidate's snapshot is too short", "40 sources")


def test_an_old_snapshot_does_not_stand_in_for_a_model_that_failed(run, ci):
    run(CREATE, 0)
    toy.write_model("new", predict="1 / 0")
    run(CREATE, 2)
    run(DIFF).failed_with("the last attempt to take this snapshot failed")
    toy.write_model("new")
    run(CREATE, 0)
    run(DIFF, 0)


def test_nor_does_the_candidate_of_an_earlier_ci_run(run, ci):
    ci("", 0)
    toy.write_model("new", predict="1 / 0")
    ci("", 2)
    run(DIFF.replace("-dir snap", "-dir out/snapshots/candidate")).failed_with("the last attempt")


def test_a_summary_edited_to_pass(run, ci):
    toy.write_model("new", toy.CASE_SENSITIVE)
    ci("", 1)
    toy.edit("out/ci_summary.json", '"exit_code": 1', '"exit_code": 0')
    run("alteron gate --report-dir out").failed_with("the verdict does not follow")


def test_a_crash_exits_2_not_1(ci, monkeypatch):
    monkeypatch.setattr("alteron.run.diff.compare", lambda *_: 1 / 0)
    assert "Alteron crashed" in ci("", 2).err


@pytest.mark.parametrize("flag", ["--config absent.yaml", "--regression-threshold 0", "--baseline-snapshot-dir base"])
def test_a_flag_that_would_do_nothing_without_a_profile_is_refused(run, flag):
    run(f"{CREATE} {flag}").failed_with(flag.split()[0], "Add --profile")
