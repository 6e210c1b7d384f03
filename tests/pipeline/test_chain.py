"""The chain of evidence: a pipeline's verdict rests on the files that are there now, and on what was accepted."""

import os
import runpy
import shutil
import sys
from pathlib import Path

import pytest

import toy
from alteron.config.params import read_params
from project import Project

GATE = "alteron gate --report-dir reports/pr-fast"
HELPER = "def prepare(text):\n    return {}\n"


def append(path, text):
    with Path(path).open("a") as file:
        file.write(text)


def edit_unseen(path, old, new):
    """Change a file and keep its size, time and inode, which are all that DVC looks at."""
    before = Path(path).stat()
    toy.edit(path, old, new)
    assert Path(path).stat().st_size == before.st_size
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def with_helper(folder, **options):
    toy.write_model(folder, "__import__('helper').prepare(text)", **options)


@pytest.fixture
def here(project, run, monkeypatch):
    """The working directory is a project that has passed."""
    monkeypatch.chdir(project.root)
    return project


@pytest.fixture
def stages(here, monkeypatch, capsys):
    """Run every stage afresh and without DVC, as in a fresh clone. Return the exit status and the output."""

    def call(baseline="v1"):
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:  # noqa: PT012
            for line in (
                "fingerprint",
                "corpus",
                f"snapshot {baseline}",
                "candidate pr-fast",
                "search pr-fast",
                "diff pr-fast",
                "gate pr-fast",
            ):
                monkeypatch.setattr(sys, "argv", line.split())
                runpy.run_module(f"alteron.stages.{sys.argv[0]}", run_name="__main__")
        return ended.value.code, "".join(capsys.readouterr())

    return call


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda: edit_unseen("models/v2/loader.py", "casefold", "swapcase"), "models/v2, or a file"),
        (lambda: edit_unseen("models/v1/loader.py", "lower", "upper"), "models/v1 is not the v1 that was accepted"),
        (lambda: edit_unseen("data/sources/reviews.csv", "film", "play"), "now give another corpus"),
        (lambda: shutil.rmtree("models/v2"), "models/v2: no such folder"),
        (lambda: toy.edit("alteron.yaml", "regression_threshold", "regresion_threshold"), "regresion_threshold"),
        (lambda: toy.edit("alteron.yaml", "0.05", "0.01"), "alteron.yaml has changed"),
        (lambda: toy.edit("params.yaml", "candidate: v2", "candidate: v3"), "params.yaml names v3"),
        (lambda: append("params.yaml", "  seed: 7\n"), "now give another corpus"),
        (lambda: Path("accepted.json").unlink(), "accepted.json has changed"),
        (lambda: append("snapshots/v2/pr-fast/snapshot_manifest.json", "\n"), "snapshots/v2/pr-fast has changed"),
    ],
)
def test_a_bare_gate_checks_its_report_against_the_disk(here, run, monkeypatch, change, cause):
    run(GATE, 0)
    change()
    run(GATE).failed_with(cause)
    monkeypatch.chdir(here.root.parent)
    run(GATE.replace("reports", "project/reports")).failed_with(cause)


def test_a_bare_gate_follows_a_branch_switch_and_needs_no_lock(here, run):
    here.run("git checkout -qb other")
    toy.write_model("models/v2", toy.CASE_SENSITIVE)
    here.commit()
    run(GATE, 2)
    here.run("git checkout -q -")
    Path("alteron.lock").unlink()
    assert "made again to compare" in run(GATE, 0).err
    assert "made again" not in run(GATE, 0).err


def test_a_bare_gate_notices_a_package_that_a_loader_could_use(here, run, monkeypatch, tmp_path):
    (tmp_path / "site/emoji-3.0.dist-info").mkdir(parents=True)
    monkeypatch.syspath_prepend(tmp_path / "site")
    run(GATE).failed_with("The packages with which v2 runs have changed")


def test_new_weights_are_gated_whatever_dvc_has_on_record(here):
    edit_unseen("models/v2/loader.py", "casefold", "swapcase")
    here.run("dvc commit -q -f candidate@pr-fast")
    assert here.repro(succeeds=False) == {"candidate", "diff"}
    assert "Blocked: v2" in here.output

    toy.write_model("models/v2")
    here.run("dvc repro -q fingerprint && dvc commit -q -f candidate@pr-fast search@pr-fast")
    assert here.repro(succeeds=False) == set()
    assert "no longer holds" in here.output


def test_the_candidate_reruns_when_an_undeclared_helper_changes_and_only_then(here):
    Path("helper.py").write_text(HELPER.format(toy.ROBUST))
    with_helper("models/v2")
    assert [here.repro(), here.repro()] == [{"candidate", "diff"}, set()]
    Path("helper.py").write_text(HELPER.format(toy.CASE_SENSITIVE))
    assert [here.repro(succeeds=False), here.repro(succeeds=False)] == [{"candidate", "diff"}, set()]
    assert "Blocked: v2" in here.output


@pytest.fixture
def shared(stages):
    """Both versions use one helper, and have passed."""
    Path("accepted.json").unlink()
    Path("helper.py").write_text(HELPER.format(toy.ROBUST))
    for version in "v1", "v2":
        with_helper(f"models/{version}")
    assert stages()[0] == 0


def test_a_fresh_clone_does_not_recompute_the_baseline_with_a_broken_helper(here, shared, tmp_path):
    Path("helper.py").write_text(HELPER.format(toy.CASE_SENSITIVE))
    here.commit()
    here.run(f"git clone -q . {tmp_path / 'clone'}")
    clone = Project(tmp_path / "clone", here.library)
    clone.repro(succeeds=False)
    assert "answers differently than when it was accepted" in clone.output
    assert "helper.py changed" in clone.output

    clone.run("alteron accept --force --reason 'Case matters now.'")
    clone.repro()


def test_a_baseline_that_runs_again_must_answer_as_it_did(stages, shared):
    append("data/sources/reviews.csv", "One more superb review.,positive\r\n")
    append("helper.py", "# harmless\n")
    assert stages()[0] == 0
    Path("helper.py").write_text(HELPER.format(toy.CASE_SENSITIVE))
    code, output = stages()
    assert (code, "helper.py changed" in output) == (2, True)

    toy.write_csv("data/sources/reviews.csv", [(f"Well. {text}", label) for text, label in toy.REVIEWS])
    code, output = stages()
    assert (code, "the corpus keeps only 0 of" in output) == (2, True)


def test_a_baseline_that_turns_random_is_not_excused_by_its_own_noise(stages, shared):
    Path("helper.py").write_text("import random\n" + HELPER.format(f"{toy.ROBUST} if random.random() > 0.25 else ''"))
    code, output = stages()
    assert (code, "differently than when it was accepted" in output) == (2, True)


def test_the_baseline_may_get_a_longer_timeout(stages):
    append("models/v1/model.yaml", "timeout: 1200\n")
    assert stages()[0] == 0


@pytest.mark.parametrize(
    "habit",
    [
        "with tempfile.TemporaryDirectory() as d:\n    os.system(f'echo 1 > {d}/w'); open(f'{d}/w').read()",
        "n = os.path.exists('n') and open('n').read() or ''; atexit.register(lambda: open('n', 'w').write(n + '1'))",
        "LOG = open('models/v2/log', 'a'); LOG.write('loaded')",
    ],
)
def test_a_loaders_own_scratch_files_do_not_cost_the_verdict(stages, habit):
    toy.edit("models/v2/loader.py", "GOOD =", f"import atexit, os, tempfile\n{habit}\nGOOD =")
    assert [stages()[0], stages()[0]] == [0, 0]
    assert "LOG" not in habit or Path("models/v2/log").read_text() == "loaded" * 2


@pytest.mark.parametrize("log", ["'log'", "f'run-{time.time_ns()}.log'"])
def test_a_baseline_that_logs_into_its_folder_is_still_held_to_its_other_files(stages, run, log):
    toy.edit("models/v1/loader.py", "GOOD =", f"import time\nopen('models/v1/' + {log}, 'a').write('x')\nGOOD =")
    Path("accepted.json").unlink()
    assert [stages()[0], stages()[0]] == [0, 0]
    append("models/v1/loader.py", "GOOD += ['splendid']\n")  # no answer to today's data shows this
    run(GATE).failed_with("models/v1 is not the v1 that was accepted")
    code, output = stages()
    assert code == 2
    assert "loader.py changed" in output


def relink(target):
    Path("serving/latest").unlink(missing_ok=True)
    Path("serving/latest").symlink_to(target)


@pytest.mark.parametrize(
    ("read", "change"),
    [
        ("Path('models/v2/../../serving/latest/w').read_text()", lambda: relink("run2")),
        ("(Path('serving/latest').resolve() / 'w').read_text()", lambda: relink("run2")),
        ("sorted(Path(__file__).parent.glob('run*'))", lambda: Path("serving/run3").mkdir()),
    ],
)
def test_the_gate_sees_which_checkpoint_a_loader_would_pick(stages, run, read, change):
    for name in "run1", "run2":
        Path("serving", name).mkdir(parents=True)
        Path("serving", name, "w").write_text(name)
    relink("run1")
    toy.edit(toy.write_model("serving") / "loader.py", "GOOD =", f"from pathlib import Path\n{read}\nGOOD =")
    Path("models/v2/model.yaml").write_text("loader: ../../serving/loader.py:load\nrevision: '1'\n")
    assert stages()[0] == 0
    change()
    run(GATE).failed_with("serving", "which v2 reads, has changed")


def test_the_record_holds_no_text_and_survives_renamed_labels(stages):
    assert "film" not in Path("accepted.json").read_text()
    append("params.yaml", "  labels: {positive: good, negative: bad}\n")
    toy.edit("params.yaml", "sentiment", "topic")
    assert stages()[0] == 0


def test_a_deleted_record_is_the_first_thing_said(stages):
    Path("accepted.json").unlink()
    assert "accepted.json had no record of v1" in stages()[1]
    assert "had no record" in toy.read_json("reports/pr-fast/ci_summary.json")["reason"]


def test_the_baseline_must_be_the_accepted_one(stages):
    toy.write_model("models/weak", toy.CASE_SENSITIVE)
    toy.edit("params.yaml", "&baseline v1", "&baseline weak")
    code, output = stages("weak")
    assert (code, "the baseline weak was never accepted" in output) == (2, True)

    toy.edit("params.yaml", "&baseline weak", "&baseline v1")
    toy.write_model("models/v1", toy.CASE_SENSITIVE)
    code, output = stages()
    assert (code, "models/v1 is not the model that accepted.json records" in output) == (2, True)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda: toy.edit("alteron.yaml", "0.05", "0.9"), "regression_threshold is 0.9 (was 0.05)"),
        (
            lambda: toy.edit("alteron.yaml", "pr-fast: {}", "pr-fast: {guards: {accuracy: {threshold: 0.5}}}"),
            "guards.accuracy.threshold is 0.5 (was 0.02)",
        ),
        (
            lambda: append("alteron.yaml", "relations: {capitalization: {severity: soft-warning}}\n"),
            "relations.capitalization.severity is soft-warning (was not set)",
        ),
        (
            lambda: append(
                "alteron.yaml", "intended_changes: [{label: positive, max_drop: 1, reason: x, candidate: v2}]"
            ),
            "intended fall of positive is 1.0 (was not set)",
        ),
        (lambda: toy.edit("params.yaml", ", capitalization", ""), "relations removed: capitalization"),
        (
            lambda: toy.write_csv("data/sources/reviews.csv", toy.REVIEWS[20:]),
            "the data has 180 rows (was 200, with 20 of 200 removed or changed)",
        ),
    ],
)
def test_a_changed_gate_is_in_the_verdicts_first_lines(stages, change, said):
    change()
    output = stages()[1]
    sentence = f"The gate is not as it was accepted: {said}."
    assert output.startswith("Passed, with doubts:")
    assert sentence in output.partition("\n\n")[0]
    assert sentence in Path("reports/pr-fast/report.html").read_text()
    assert "The gate is not as it was accepted" in Path("reports/pr-fast/report.md").read_text()[:400]


def test_a_library_upgrade_is_gated_and_accepted_through_params(here, tmp_path):
    python = tmp_path / "env/bin/python"
    here.run(f"python -m venv --without-pip {tmp_path / 'env'}")
    toy.edit("params.yaml", "candidate: v2", f"candidate: v1\ncandidate_python: {python}")
    toy.edit("alteron.yaml", "0.05", "0.1")
    here.run("alteron accept")
    assert read_params().baseline_python == str(python)
    assert toy.read_json("snapshots/v1/baseline/snapshot_manifest.json")["libraries"] == {}
    here.repro()
    assert "not as it was accepted" not in here.output


def test_a_folder_that_init_copied_does_not_pass_once_its_original_is_retrained(run, inputs, tmp_path):
    Path("new/.settings").write_text("hidden, and part of the model")
    toy.edit(
        "new/loader.py", "GOOD =", "__import__('os').path.exists(__file__.replace('loader.py', '.settings'))\nGOOD ="
    )
    Path("alteron.yaml").write_text("search: false\n")
    project = Project(tmp_path, tmp_path / "library")
    project.run(f"alteron init reviews.csv --task topic --baseline old --candidate new --mr-ids {toy.QUICK}")
    project.repro(succeeds=False)
    assert "reads models/new/.settings, which is not the same as new/.settings" in project.output
    shutil.copy("new/.settings", "models/new")
    project.repro()
    toy.write_model("new", toy.CASE_SENSITIVE)
    run(GATE).failed_with("new has changed since it was copied to models/new")
    shutil.copy("new/loader.py", "models/new")
    project.repro(succeeds=False)
    assert "Blocked: new" in project.output
