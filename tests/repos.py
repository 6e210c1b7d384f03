"""Small git repositories with a base and a head, and `alteron pr` run on them."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent


class Repo:
    def __init__(self, root):
        self.root = Path(root).resolve()
        self.root.mkdir(exist_ok=True)
        self.git("init", "-q", "-b", "main")

    def git(self, *arguments):
        who = "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"
        done = subprocess.run(["git", *who, *arguments], cwd=self.root, check=True, capture_output=True, text=True)
        return done.stdout.strip()

    def commit(self, message, files):
        """A file's content is text, bytes, or None to remove it."""
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                path.unlink()
            else:
                path.write_bytes(content if isinstance(content, bytes) else dedent(content).lstrip("\n").encode())
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)

    def passes(self, tests, ref):
        return self._pytest(tests, ref).returncode == 0

    def fails_all(self, tests, ref):
        done = self._pytest(tests, ref)
        return done.returncode == 1 and "passed" not in done.stdout.splitlines()[-1]

    def _pytest(self, tests, ref):
        """As a user runs it, in a checkout of its own."""
        folder = self.root.with_name("by-hand")
        self.git("worktree", "add", "-q", "--detach", str(folder), ref)
        command = [sys.executable, "-B", "-m", "pytest", "-q", "--tb=no", "-p", "no:cacheprovider", str(tests)]
        variables = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONPATH": "src"}
        done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)
        self.git("worktree", "remove", "--force", str(folder))
        return done


@dataclass
class Gated:
    run: object
    folder: Path

    @property
    def summary(self):
        return json.loads((self.folder / "pr_summary.json").read_text("utf-8"))

    def listed(self, key="findings"):
        return {(each["function"], each["kind"]) for each in self.summary[key]}

    def finding(self, function, kind, key="findings"):
        found = [each for each in self.summary[key] if (each["function"], each["kind"]) == (function, kind)]
        assert found, self.run.out
        return found[0]

    def reproducer(self, function, kind):
        return self.folder / self.finding(function, kind)["reproducer"]
