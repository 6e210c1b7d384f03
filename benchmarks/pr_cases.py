"""`alteron pr` on labelled commits, beside `griffe check` and the base's tests run on the head.

    python benchmarks/pr_cases.py CASES CLONES WORK [--only ID...] [--peers] [-- FLAG...]

CASES has a JSON object a line, with `id`, `repo`, `base`, `head`, `label` and, for a regression, `fix_commit`. CLONES
holds a clone of each repository, named owner+name. Flags after `--` go to `alteron pr`.
"""

import argparse
import json
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

from alteron.pr.change.git import read_commits
from alteron.pr.execute.checkout import Checkout
from alteron.pr.execute.sandbox import new_sandbox
from alteron.pr.execute.suite import OPTIONS, function_of
from alteron.pr.prepare import prepare, read_change
from alteron.pr.reports.summary import PrSummary

Case = dict[str, Any]
_PROGRAMS = Path(sys.executable).parent


@contextmanager
def checked_out(repo: Path, base: str, head: str) -> Iterator[tuple[Checkout, Checkout]]:
    """This fills the cache of environments too."""
    with TemporaryDirectory() as folder:
        commits = read_commits(repo, base, head)
        ready = prepare(commits, read_change(commits, Path(folder)), new_sandbox(Path(folder, "installing")), None)
        yield ready.checkouts["base"], ready.checkouts["head"]


def passed(checkout: Checkout, *arguments: object) -> Counter[str]:
    """Each test function's cases that plain pytest passes. They are counted, since a case's id may hold the time."""
    log = checkout.sandbox.home / "passed.txt"
    command = [checkout.python.path, "-m", "pytest", *OPTIONS, "-rp", "--continue-on-collection-errors", *arguments]
    with log.open("wb") as file, checkout.confined().start(command, checkout.root, stdout=file, stderr=file) as process:
        process.wait(600)
    lines = log.read_text(errors="replace").splitlines()
    return Counter(function_of(line) for line in lines if line.startswith("PASSED"))


def passes(checkout: Checkout, reproducer: Path) -> bool:
    copy = checkout.root / "test_reproducer.py"
    copy.write_bytes(reproducer.read_bytes())
    has_passed = bool(passed(checkout, "--noconftest", copy.name))
    copy.unlink()  # or it would count as one of the base's tests
    return has_passed


def peers(repo: Path, base: Checkout, head: Checkout, case: Case) -> dict[str, bool]:
    package = next(name for name in base.tree.modules if repo.name.replace("-", "_").endswith(name))
    command = [_PROGRAMS / "griffe", "check", package, "-s", "src", "-s", ".", "-a", case["base"], "-b", case["head"]]
    said = subprocess.run(list(map(str, command)), cwd=repo, capture_output=True, text=True)
    return {
        "griffe check": said.returncode == 1 and "Traceback" not in said.stderr,
        "base's tests": bool(passed(base) - passed(head.with_tests_of(base.tree))),
    }


def measure(case: Case, repo: Path, folder: Path, with_peers: bool, flags: list[str]) -> Case:
    with checked_out(repo, case["base"], case["head"]) as (base, head):
        command = [_PROGRAMS / "alteron", "pr", "--repo", repo, "--base", case["base"], "--head", case["head"]]
        started = perf_counter()
        subprocess.run([*map(str, command), "--output-dir", folder, *flags], stdout=subprocess.DEVNULL)
        seconds, summary = perf_counter() - started, PrSummary.read(folder)
        files = [folder / each.reproducer for each in summary.findings if each.reproducer]
        real = [file for file in files if not passes(head, file) and passes(base, file)]
        flagged = {"alteron pr": summary.verdict == "regression" and (bool(real) or case["label"] == "clean")}
        flagged |= peers(repo, base, head, case) if with_peers else {}
    is_known = False
    if real and case.get("fix_commit"):
        with checked_out(repo, case["head"], case["fix_commit"]) as (_, fixed):
            is_known = any(passes(fixed, file) for file in real)
    gates = ", ".join(gate for gate, has_flagged in flagged.items() if has_flagged) or "none"
    outcome = f"{seconds:.0f} s, flagged by {gates}{', mended by the fix' * is_known}"
    print(f"{case['id']} ({case['label']}), {outcome}. {summary.reason}", flush=True)
    return {**case, "verdict": summary.verdict, "seconds": seconds, "flagged": flagged, "is_known": is_known}


def report(rows: list[Case]) -> None:
    bad, good = ([row for row in rows if row["label"] == label] for label in ("regression", "clean"))
    print("\n| Gate | Regressions found | Clean changes blocked | Precision | Recall |\n|---|---|---|---|---|")
    for gate in rows[0]["flagged"]:
        found, blocked = (sum(row["flagged"][gate] for row in group) for group in (bad, good))
        precision, recall = (f"{found / total:.2f}" if total else "-" for total in (found + blocked, len(bad)))
        print(f"| {gate} | {found} of {len(bad)} | {blocked} of {len(good)} | {precision} | {recall} |")
    print(f"\n{sum(row['is_known'] for row in rows)} finds have a reproducer that the later fix mends.")
    print(f"{sum(row['verdict'] == 'clean' for row in good)} of {len(good)} clean changes end clean.")
    times = [row["seconds"] for row in rows]
    print(f"Seconds a case: median {median(times):.0f}, most {max(times):.0f}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in "cases", "clones", "work":
        parser.add_argument(name, type=Path)
    parser.add_argument("--only", nargs="+", metavar="ID")
    parser.add_argument("--peers", action="store_true")
    end = [*sys.argv, "--"].index("--")
    args, flags = parser.parse_args(sys.argv[1:end]), sys.argv[end + 1 :]
    cases = (
        case
        for case in map(json.loads, args.cases.read_text("utf-8").splitlines())
        if case["id"] in (args.only or [case["id"]])
    )
    report(
        [
            measure(case, args.clones / case["repo"].replace("/", "+"), args.work / case["id"], args.peers, flags)
            for case in cases
        ]
    )


if __name__ == "__main__":
    main()
