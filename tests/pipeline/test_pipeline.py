"""The repository's dvc.yaml, driven by real DVC."""

import json
import shutil

import toy
from project import Project

EVERYTHING = {"corpus", "snapshot", "candidate", "diff"}


def append(path, text):
    with path.open("a") as file:
        file.write(text)


def test_a_second_run_reruns_nothing_and_still_gives_the_verdict(project):
    append(project.copy_library() / "cli/options.py", "# which serves no stage\n")
    assert project.repro() == set()
    assert "Passed: v2" in project.output
    assert project.run("git status --porcelain") == ""


def test_a_blocked_candidate_fails_the_run_and_leaves_its_reports(project):
    toy.write_model(project / "models/v3", toy.CASE_SENSITIVE)
    toy.edit(project / "params.yaml", "candidate: v2", "candidate: v3")
    assert project.repro(succeeds=False) == {"candidate", "diff"}
    assert "Blocked: v3" in project.output
    assert toy.read_json(project / "reports/pr-fast/ci_summary.json")["exit_code"] == 1
    assert [row["status"] for row in toy.read_csv(project / "reports/pr-fast/regression_report.csv")] == [
        "passed",
        "blocked",
    ]
    assert "snapshots" not in project.run("git status --porcelain")

    assert project.repro(succeeds=False) == set()  # a cached block is still a block
    assert "Blocked: v3" in project.output


def test_metrics_and_plots_show_the_deltas_by_relation_with_no_warning(project):
    project.run("dvc repro")  # every profile
    assert toy.read_json(project / "reports/release-full/ci_summary.json")["relations"][0]["n_total"] == 200
    project.commit()
    toy.write_model(project / "models/v2", toy.CASE_SENSITIVE)
    project.run("dvc repro diff@release-full")
    changes = json.loads(project.run("dvc metrics diff --json"))["reports/release-full/metrics.json"]
    assert changes["pass_rate_delta.capitalization"] == {"old": 0.0, "new": -0.5, "diff": -0.5}
    table = project.run("dvc metrics diff")
    assert all(line.startswith(("Path", "reports/")) for line in table.splitlines() if line), table

    def bars(command):
        [plot] = json.loads(project.run(f"dvc plots {command} --json"))["data"]["reports/release-full/deltas.csv"]
        assert (plot["content"]["mark"]["type"], plot["content"]["encoding"]["x"]["field"]) == ("bar", "delta")
        rows = plot["content"]["data"]["values"]
        return {row["rev"]: float(row["delta"]) for row in rows if row["measure"] == "capitalization"}

    assert b"\r" not in (project / "reports/release-full/deltas.csv").read_bytes()  # Git would change its hash
    assert bars("show") == {"workspace": -0.5}
    assert bars("diff") == {"HEAD": 0.0, "workspace": -0.5}


def test_a_source_row_regenerates_the_corpus_and_the_report_says_that_the_baseline_ran_again(project):
    append(project / "data/sources/reviews.csv", "One more superb review.,positive\r\n")
    assert project.repro() == EVERYTHING
    assert "The baseline's snapshot was recomputed" in project.output


def test_relation_code_regenerates_the_corpus(project):
    toy.edit(project.copy_library() / "mrs/surface/sites.py", "_SHARE = 0.3", "_SHARE = 0.99")
    assert project.repro(up_to="diff") == EVERYTHING


def test_library_code_reruns_the_stages_that_it_serves(project):
    """No stage's output changes, so each reruns for its own code alone. test_code_hashes.py tries every file."""
    library = project.copy_library()
    for file in "corpus/generate.py", "models/backends/loader.py", "report/wording/sentence.py":
        append(library / file, "# changed\n")
    assert project.repro(up_to="diff") == {"corpus", "candidate", "diff"}


def test_a_change_of_policy_reaches_the_verdict(project):
    toy.edit(project / "alteron.yaml", "regression_threshold: 0.05", "regression_threshold: 0.2")
    assert project.repro(up_to="diff") == {"candidate", "diff"}
    assert toy.read_json(project / "reports/pr-fast/ci_summary.json")["regression_threshold"] == 0.2


def test_a_loader_reruns_with_what_it_depends_on_and_always_if_it_declares_nothing(project):
    rules = project / "rules.txt"
    rules.write_text("one")
    toy.write_model(project / "models/v2", settings="depends_on: [../../rules.txt]\n")
    assert [project.repro(up_to="candidate") for _ in range(2)] == [{"candidate"}, set()]
    rules.write_text("two")
    assert project.repro(up_to="candidate") == {"candidate"}

    toy.write_model(project / "models/v2", settings="")
    assert [project.repro(up_to="candidate") for _ in range(2)] == [{"candidate"}, {"candidate"}]


def track_with_dvc(project, version):
    project.run(f"git rm -rq --cached --ignore-unmatch models/{version} && dvc add -q models/{version}")


def test_a_clone_gates_a_candidate_without_the_baselines_weights(project, tmp_path):
    track_with_dvc(project, "v1")
    project.run(f"dvc remote add -d shared {tmp_path / 'remote'}")
    project.commit()
    project.run(
        "dvc push -q corpus snapshot@v1 candidate@pr-fast search@pr-fast diff@pr-fast && git clone -q . "
        f"{tmp_path / 'clone'}"
    )
    clone = Project(tmp_path / "clone", project.library)
    pull = "--pull --allow-missing"

    assert clone.repro(pull) == set()
    assert "Passed: v2" in clone.output

    shutil.rmtree(clone / "models/v2")
    assert clone.repro(pull, succeeds=False) == set()
    assert "models/v2" in clone.output
    assert "Passed" not in clone.output

    toy.write_model(clone / "models/v2", toy.CASE_SENSITIVE)
    assert clone.repro(pull, succeeds=False) == {"candidate", "diff"}
    assert "Blocked: v2" in clone.output
    assert not (clone / "models/v1").exists()

    append(clone / "data/sources/reviews.csv", "One more superb review.,positive\r\n")
    assert clone.repro(pull, succeeds=False) == {"corpus"}
    assert "version v1 must run again, and models/v1 is not here" in clone.output


def test_checkout_brings_back_an_earlier_model_and_its_snapshot_together(project):
    track_with_dvc(project, "v1")
    project.commit()
    model, snapshot = toy.contents(project / "models/v1"), toy.contents(project / "snapshots/v1/baseline")

    toy.write_model(project / "models/v1", toy.SPACE_SENSITIVE)  # a second baseline under the same name
    project.run("dvc repro snapshot@v1")
    project.commit()
    assert toy.contents(project / "snapshots/v1/baseline") != snapshot

    toy.edit(project / "params.yaml", "&baseline v1", "&baseline v2")  # and a third under a new one
    project.run("dvc repro snapshot@v2")
    project.commit()
    shutil.rmtree(project / "models/v1")
    shutil.rmtree(project / "snapshots/v1")

    project.run("git checkout -q HEAD~2 && dvc checkout -q --allow-missing")
    assert toy.contents(project / "models/v1") == model
    assert toy.contents(project / "snapshots/v1/baseline") == snapshot
    assert project.repro() == set()


def test_gate_does_not_pass_on_the_report_that_a_failed_run_left_behind(project):
    toy.write_model(project / "models/v2", predict="[{'positive': float('nan')} for text in texts]")
    project.repro(succeeds=False)
    project.run("dvc repro corpus")
    assert "no longer holds" in project.run("alteron gate --report-dir reports/pr-fast", succeeds=False)
    project.run("git checkout models && dvc repro gate@pr-fast && alteron gate --report-dir reports/pr-fast")


def test_a_reused_clone_does_not_pass_new_weights_on_the_old_ones(project, tmp_path):
    track_with_dvc(project, "v2")
    project.run(f"dvc remote add -d shared {tmp_path / 'remote'}")
    project.commit()
    project.run("dvc push -q models/v2 corpus snapshot@v1 candidate@pr-fast search@pr-fast diff@pr-fast")
    project.run(f"git clone -q . {tmp_path / 'clone'}")
    clone = Project(tmp_path / "clone", project.library)
    clone.repro("--pull --allow-missing")

    toy.write_model(project / "models/v2", toy.CASE_SENSITIVE)
    project.run("dvc add -q models/v2 && dvc push -q models/v2")
    project.commit()
    clone.run("git pull -q")
    clone.repro("--pull --allow-missing", succeeds=False)
    assert "models/v2: not the version that DVC has on record" in clone.output
    clone.run("dvc pull -q models/v2")
    clone.repro("--pull --allow-missing", succeeds=False)
    assert "Blocked: v2" in clone.output


def test_deleted_sources_do_not_pass_on_the_old_corpus(project):
    shutil.rmtree(project / "data/sources")
    project.repro("--allow-missing", succeeds=False)
    assert "data/sources: no such folder" in project.output


def test_weights_behind_a_linked_folder_are_watched(project):
    shutil.move(project / "models/v2", project / "checkpoint")
    (project / "models/v2").mkdir()
    (project / "models/v2/weights").symlink_to("../../checkpoint")
    (project / "models/v2/model.yaml").write_text('loader: weights/loader.py:load\nrevision: "1"\n')
    project.repro(up_to="candidate")
    (project / "checkpoint/weights.bin").write_text("new")
    assert project.repro(up_to="candidate") == {"candidate"}


def test_a_set_that_gains_a_relation_reaches_the_verdict(project):
    append(project / "mrs/registry.yaml", "sets:\n  quick: [space-injection]\n")
    toy.edit(project / "alteron.yaml", "pr-fast: {}", "pr-fast: {mr_ids: [quick]}")
    toy.write_model(project / "models/v2", toy.CASE_SENSITIVE)
    project.repro()
    toy.edit(project / "mrs/registry.yaml", "[space-injection]", "[space-injection, capitalization]")
    assert project.repro(succeeds=False) == {"corpus", "candidate", "diff"}
    assert "Blocked: v2" in project.output
