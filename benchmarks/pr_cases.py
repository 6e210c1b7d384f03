"""`alteron pr` on real commits, beside `griffe check` and the base's tests run on the head.

    python benchmarks/pr_cases.py CASES CLONES WORK [--only ID...] [--peers] [-- FLAG...]

CASES has a JSON object a line, with `id`, `repo`, `base`, `head` and, if they are known, `label` and `fix_commit`.
pr_commits.py writes such a file. CLONES holds a clone of each repository, named owner+name. Flags after `--` go to
`alteron pr`. A case that has a result in WORK is not run again.
"""

import argparse
import json
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

from alteron.errors import AlteronError
from alteron.pr.change.git import read_commits
from alteron.pr.execute.checkout import Checkout
from alteron.pr.execute.replies import function_of
from alteron.pr.judge.confirm import OPTIONS
from alteron.pr.prepare import prepare, read_change
from alteron.pr.reports.summary import PrSummary
from alteron.pr.sandbox import new_sandbox

Case = dict[str, Any]
_PROGRAMS = Path(sys.executable).parent


@contextmanager
def checked_out(repo: Path, base: str, head: str) -> Iterator[tuple[Checkout, Checkout]]:
    """Yield both commits, ready to run."""
    with TemporaryDirectory() as folder, ExitStack() as stack:
        commits = read_commits(repo, base, head)
        impact, _ = read_change(commits, Path(folder))
        ready = prepare(commits, impact, new_sandbox(Path(folder, "installing")), None, stack)
        yield ready.checkouts["base"], ready.checkouts["head"]


def passed(checkout: Checkout, *arguments: object) -> Counter[str]:
    """Return each test function's cases that plain pytest passes. They are counted, since an id may hold the time."""
    log, options = checkout.sandbox.home / "passed.txt", [each for each in OPTIONS if each != "--noconftest"]
    command = [checkout.python.path, "-m", "pytest", *options, "-rp", "--continue-on-collection-errors", *arguments]
    with log.open("wb") as file, checkout.confined().start(command, checkout.root, stdout=file, stderr=file) as process:
        process.wait(600)
    lines = log.read_text(errors="replace").splitlines()
    return Counter(function_of(line) for line in lines if line.startswith("PASSED"))


def n_passing(checkout: Checkout, reproducer: Path) -> int:
    """Return how many cases of a reproducer pass."""
    copy = checkout.root / "test_reproducer.py"
    copy.write_bytes(reproducer.read_bytes())
    n_passed = passed(checkout, "--noconftest", copy.name).total()
    copy.unlink()  # or it would count as one of the base's tests
    return n_passed


def griffe_fails(repo: Path, package: str, case: Case) -> bool:
    """Tell whether `griffe check` finds a breaking change. Stop if it cannot run, which is no pass."""
    command = [_PROGRAMS / "griffe", "check", package, "-s", "src", "-s", ".", "-a", case["base"], "-b", case["head"]]
    with TemporaryDirectory() as clone:  # griffe needs a work tree
        subprocess.run(["git", "clone", "--quiet", "--shared", repo, clone], check=True)
        said = subprocess.run(list(map(str, command)), cwd=clone, capture_output=True, text=True)
    if said.returncode > 1 or "Traceback" in said.stderr:
        sys.exit(f"{case['id']}: griffe could not run: {said.stderr}")
    return said.returncode == 1


def peers(repo: Path, base: Checkout, head: Checkout, case: Case) -> dict[str, bool]:
    """Tell whether each of the other gates fails."""
    package = next(name for name in base.tree.modules if repo.name.replace("-", "_").endswith(name))
    return {
        "griffe check": griffe_fails(repo, package, case),
        "base's tests": bool(passed(base) - passed(head.with_tests_of("base"))),
    }


def measure(case: Case, repo: Path, folder: Path, with_peers: bool, flags: list[str]) -> Case:
    """Gate one case, and check its reproducers with plain pytest, also on any later fix."""
    command = [_PROGRAMS / "alteron", "pr", "--repo", repo, "--base", case["base"], "--head", case["head"]]
    started = perf_counter()
    log = subprocess.run([*map(str, command), "--output-dir", folder, *flags], capture_output=True, text=True)
    seconds = perf_counter() - started
    if not (folder / PrSummary.file_name).exists():
        sys.exit(f"{case['id']}: {log.stderr}")
    summary, real, others = PrSummary.read(folder), dict[Path, int](), dict[str, bool]()
    files = [
        folder / each.reproducer for each in summary.findings if each.reproducer and case.get("label") == "regression"
    ]
    if files or with_peers:
        with checked_out(repo, case["base"], case["head"]) as (base, head):
            real = {file: n for file in files if (n := n_passing(base, file)) > n_passing(head, file)}
            others = peers(repo, base, head, case) if with_peers else {}
    is_known = False
    if real and case.get("fix_commit"):
        with suppress(AlteronError), checked_out(repo, case["head"], case["fix_commit"]) as (_, fixed):
            is_known = any(n_passing(fixed, file) >= n for file, n in real.items())
    flagged = {"alteron pr": summary.verdict == "regression" and (bool(real) or not files), **others}
    outcome = {"verdict": summary.verdict, "reason": summary.reason, "seconds": seconds, "is_known": is_known}
    return {**case, **outcome, "flagged": flagged, "installed": "Installing" in log.stderr or "Building" in log.stderr}


def report(rows: list[Case]) -> None:
    """Print the table of the gates, and the verdicts and times of `alteron pr`."""
    bad = [row for row in rows if row.get("label") == "regression"]
    others = [row for row in rows if row not in bad]
    print("\n| Gate | Regressions blocked | Other changes blocked |\n|---|---|---|")
    for gate in rows[0]["flagged"]:
        found, blocked = (sum(row["flagged"][gate] for row in group) for group in (bad, others))
        print(f"| {gate} | {found} of {len(bad)} | {blocked} of {len(others)} |")
    print(f"\n{sum(row['is_known'] for row in rows)} finds have a reproducer that the later fix mends.")
    print(f"No verdict: {sum(row['verdict'] == 'inconclusive' for row in rows)} of {len(rows)}.")
    times = [row["seconds"] for row in rows]
    n_cold = sum(row["installed"] for row in rows)
    print(f"Seconds a case: median {median(times):.0f}, most {max(times):.0f}. {n_cold} had to build or install.")


def main() -> None:
    """Run the cases that have no result yet, and report on all."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in "cases", "clones", "work":
        parser.add_argument(name, type=Path)
    parser.add_argument("--only", nargs="+", metavar="ID")
    parser.add_argument("--peers", action="store_true")
    end = [*sys.argv, "--"].index("--")
    args, flags, rows = parser.parse_args(sys.argv[1:end]), sys.argv[end + 1 :], []
    for case in map(json.loads, args.cases.read_text("utf-8").splitlines()):
        if case["id"] in (args.only or [case["id"]]):
            if not (kept := args.work / f"{case['id']}.json").exists():
                repo = args.clones / case["repo"].replace("/", "+")
                kept.write_text(json.dumps(measure(case, repo, args.work / case["id"], args.peers, flags)))
            rows.append(row := json.loads(kept.read_text()))
            mended = ", mended by the fix" * row["is_known"]
            print(f"{row['id']} ({row.get('label')}), {row['seconds']:.0f} s{mended}. {row['reason']}", flush=True)
    report(rows)


if __name__ == "__main__":
    main()
