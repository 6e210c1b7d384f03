"""A property of the real pipeline: whatever was done to it, exit 0 means that a cold `check` passes too.

Each walk is a seeded sequence of edits, git commands and DVC commands. `pytest --walks N` takes more and longer ones.
"""

import os
import random
from collections import Counter
from contextlib import chdir
from pathlib import Path

import pytest
import yaml

import alteron
import toy
from project import Project

LOADER = """
from pathlib import Path

def load(model_dir):
    words = (model_dir / "weights.txt").read_text().split() + Path("extra.txt").read_text().split()

    def predict(texts):
        import helper

        return ["positive" if any(word in helper.prepare(text) for word in words) else "negative" for text in texts]

    return predict
"""
# Every variant of a file has one size, so that an edit can hide from DVC.
SOUND = " ".join([*toy.GOOD, "splendid"])
WEIGHTS = [SOUND, " ".join(reversed(SOUND.split())), SOUND.replace("superb", "supreb"), SOUND.replace("id", "di")]
HELPERS = [f"def prepare(text):\n    return text.{step}().replace(' ', '')\n" for step in ("lower", "strip")]
EXTRAS = ["zzz", "the"]
# Only the second kind of data shows that the last weights are unsound.
DATA = [[(text.replace("charming", word), label) for text, label in toy.REVIEWS] for word in ("charming", "splendid")]


class Walk:
    def __init__(self, project, seed):
        self.project, self.random, self.log, self.exits = project, random.Random(seed), [], Counter()
        self.sound = project.root.parent / "sound"
        toy.write_model(self.sound, "text.lower().replace(' ', '').replace('splendid', 'superb')")
        for version in "v1", "v2":
            self.new_version(version)
        (project / "helper.py").write_text(HELPERS[0])
        (project / "extra.txt").write_text(EXTRAS[0])
        project.run(f"dvc remote add -q -d shared {project.root.parent / 'remote'}")
        self.repro()
        project.commit()

    def new_version(self, version):
        folder = self.project / f"models/{version}"
        folder.mkdir(exist_ok=True)
        (folder / "loader.py").write_text(LOADER)
        (folder / "model.yaml").write_text("loader: loader.py:load\nrevision: '1'\n")
        (folder / "weights.txt").write_text(SOUND)

    def version(self, role):
        return yaml.safe_load((self.project / "params.yaml").read_text())[role]

    def shell(self, command):
        """Run a command that may fail, and tell whether it succeeded."""
        self.log.append(command)
        return self.project.run(f"({command}); echo status $?").endswith("status 0\n")

    def rewrite(self, name, variants, write=Path.write_text):
        """Give a file one of its variants, the first most often. Half the time it keeps its time."""
        path, at = self.project / name, self.random.choice([0, *range(len(variants))])
        before, hidden = path.stat(), self.random.random() < 0.5
        write(path, variants[at])
        if hidden:
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        self.log.append(f"{name}: variant {at}{' with the old time' if hidden else ''}")

    def edit_candidate(self):
        self.rewrite(f"models/{self.version('candidate')}/weights.txt", WEIGHTS)

    def edit_baseline(self):
        self.rewrite(f"models/{self.version('baseline')}/weights.txt", [SOUND, SOUND, WEIGHTS[2]])

    def edit_helper(self):
        self.rewrite("helper.py", HELPERS)

    def edit_undeclared_file(self):
        self.rewrite("extra.txt", EXTRAS)

    def edit_data(self):
        self.rewrite("data/sources/reviews.csv", DATA, toy.write_csv)

    def edit_policy(self):
        policy = "regression_threshold: {0}\nguards: {{accuracy: {{threshold: {0}}}}}\nprofiles: {{pr-fast: {{}}}}\n"
        policy += "search: {{budget: 400}}\n"
        self.rewrite("alteron.yaml", [policy.format(threshold) for threshold in ("0.02", "0.90")])

    def swap_versions(self):
        old, new = self.version("baseline"), self.version("candidate")
        self.shell(f"sed -i 's/&baseline .*/\\&baseline {new}/; s/^candidate: .*/candidate: {old}/' params.yaml")

    def commit(self):
        self.shell("git add -A && git commit -qm step")

    def checkout(self):
        commit = self.random.choice(self.project.run("git rev-list --all HEAD").split())
        self.shell(f"git checkout -qf {commit}" + self.random.choice(["", " && dvc checkout -q -f --allow-missing"]))

    def clone(self):
        self.commit()
        target = self.project.root.with_name(f"clone{len(self.log)}")
        self.shell(self.random.choice(["", "dvc push -q --run-cache; "]) + f"git clone -q . {target}")
        self.project = Project(target, self.project.library)

    def force_dvc(self):
        self.shell(self.random.choice(["", "dvc repro -q fingerprint; "]) + "dvc commit -q -f")

    def run_part(self):
        self.shell(f"dvc repro -q {self.random.choice(['corpus', 'candidate@pr-fast', '-s diff@pr-fast'])}")

    def accept(self):
        """Only a sound model is accepted, so that the sound one can stand for every baseline."""
        candidate = self.project / f"models/{self.version('candidate')}/weights.txt"
        files = [path.read_text() for path in (candidate, self.project / "helper.py", self.project / "extra.txt")]
        if files[0] == SOUND and files[1:] == [HELPERS[0], EXTRAS[0]] and self.shell("alteron accept"):
            self.new_version(version := f"v{len(self.log) + 10}")
            self.shell(f"sed -i 's/^candidate: .*/candidate: {version}/' params.yaml")

    def mend(self):
        """Make everything sound again, so that the walk does not stay where nothing can pass. That must then pass."""
        accepted = toy.read_json(self.project / "accepted.json")["baseline"]
        if self.version("baseline") != accepted:
            self.swap_versions()
        for role in "baseline", "candidate":
            self.new_version(self.version(role))
        (self.project / "helper.py").write_text(HELPERS[0])
        (self.project / "extra.txt").write_text(EXTRAS[0])
        self.log.append("mended")
        assert self.repro() or self.verdict("dvc repro --force gate@pr-fast"), "\n".join(self.log)

    def repro(self):
        return self.verdict("dvc repro gate@pr-fast" + self.random.choice(["", " --pull --allow-missing"]))

    def gate(self):
        self.verdict("alteron gate --report-dir reports/pr-fast")

    def verdict(self, command):
        passed = self.shell(command)
        self.exits[passed] += 1
        for baseline in (f"models/{self.version('baseline')}", self.sound) if passed else ():
            with chdir(self.project.root), pytest.MonkeyPatch.context() as patch:
                patch.setenv("ALTERON_CACHE_MB", "0")
                candidate, options = f"models/{self.version('candidate')}", {"mr_ids": toy.QUICK.split()}
                cold = alteron.check("data/sources/reviews.csv", baseline, candidate, task="sentiment", **options)
            assert cold.passed, "\n".join([*self.log, cold.reason])
        return passed

    def step(self):
        edits = [self.edit_candidate, self.edit_helper, self.edit_undeclared_file, self.edit_data, self.edit_policy]
        others = [self.edit_baseline, self.swap_versions, self.commit, self.checkout, self.clone, self.force_dvc]
        for _ in range(self.random.randint(1, 3)):
            self.random.choice([*edits, *edits, *others, self.checkout, self.run_part, self.accept])()
        self.gate()
        if not self.repro() and self.random.random() < 0.6:
            self.mend()


def pytest_generate_tests(metafunc):
    metafunc.parametrize("seed", range(metafunc.config.getoption("--walks") or 1))


def test_exit_0_means_that_a_cold_check_passes(tmp_path, request, seed):
    walk = Walk(Project.create(tmp_path), seed)
    assert walk.exits == {True: 1}
    for _ in range(10 if request.config.getoption("--walks") else 2):
        walk.step()
    print(*walk.log, walk.exits, sep="\n")
