"""A git and DVC project around the repository's own dvc.yaml, with toy models."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import toy

PARAMS = """baseline: &baseline v1
candidate: v2
reference: *baseline
corpus:
  task: sentiment
  mr_ids: [space-injection, capitalization]
"""
POLICY = "regression_threshold: 0.05\nsearch: false\nprofiles:\n  pr-fast: {}\n  release-full: {}\n"


@dataclass
class Project:
    root: Path
    library: Path
    """On PYTHONPATH, for a test that edits a copy of the library's code."""

    @classmethod
    def create(cls, folder):
        project = cls(folder / "project", folder / "library")
        project.root.mkdir()
        project.run("git init -q && mkdir .dvc mrs snapshots")
        (project / "mrs/registry.yaml").write_text("relations: {}\n")
        for name in "dvc.yaml", ".gitignore", "snapshots/.gitignore", ".dvcignore", ".dvc/config", ".dvc/.gitignore":
            shutil.copy(toy.ROOT / name, project / name)
        (project / "alteron.yaml").write_text(POLICY)
        (project / "params.yaml").write_text(PARAMS)
        toy.write_csv(project / "data/sources/reviews.csv", toy.REVIEWS)
        toy.write_model(project / "models/v1")
        toy.write_model(project / "models/v2", prepare="text.casefold().replace(' ', '')")
        return project

    def copy_library(self):
        shutil.copytree(toy.ROOT / "src" / "alteron", self.library / "alteron")
        for name in "mrs", "stages":
            shutil.copytree(toy.ROOT / name, self.library / "alteron" / name)
        return self.library / "alteron"

    def __truediv__(self, name):
        return self.root / name

    def run(self, command, succeeds=True):
        identity = {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in _IDENTITY.items()}
        environment = {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "PYTHONPATH": f"{self.library}{os.pathsep}{os.environ['PYTHONPATH']}",
            "DVC_NO_ANALYTICS": "1",
            "DVC_SITE_CACHE_DIR": str(self.library.parent / "dvc-site"),
        }
        done = subprocess.run(
            command,
            shell=True,
            cwd=self.root,
            env=os.environ | identity | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert (done.returncode == 0) == succeeds, done.stdout
        return done.stdout

    def repro(self, flags="", succeeds=True, up_to="gate"):
        """Run pr-fast, and return the stages that really ran, besides the two that always do.

        The search's stage is left out too, unless it ran without the candidate's.
        """
        target = up_to if up_to == "corpus" else f"{up_to}@pr-fast"
        self.output = self.run(f"dvc repro {target} {flags}", succeeds)
        stages = set(re.findall(r"^> python -m alteron\.stages\.(\w+)", self.output, re.M)) - {"fingerprint", "gate"}
        return stages - {"search"} if "candidate" in stages else stages

    def commit(self):
        self.run("git add -A && git commit -qm step")


_IDENTITY = {"NAME": "test", "EMAIL": "test@example.com"}
