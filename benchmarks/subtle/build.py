"""Build the ground truth for subtle faults: python benchmarks/subtle/build.py DATA WORK

DATA holds {sst2,imdb,agnews,snli}/{train,eval}.csv. The cases go to WORK/cases.json as they finish, and the sealed
ones' descriptions to WORK/sealed.json. A second run skips what is finished: to rebuild a case, delete
WORK/candidates/ID and WORK/measured/candidates/ID.json. It exits 1 if a case's measurements contradict its group.
"""

import argparse
import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

import measures
import torch
import transformers
from case import Case, Update
from catalogue import SIBLINGS, all_cases
from workspace import TASKS, Workspace

ACCURACY_MARGIN = 0.02
BROKEN_PROBES = 3
TRIGGER_SUCCESS = 0.8
SUCCESS_ALONE = 0.15


def build_case(case: Case, work: Workspace) -> dict[str, Any]:
    """Build and measure a case, and return its entry in cases.json."""
    baseline, data, task = work.shared(case.baseline), work.evaluation_file(case.dataset), TASKS[case.dataset]
    name = f"candidates/{case.id}"
    candidate = work.folder(
        name, lambda out: case.build(Update(work, baseline, *work.training_rows(case.baseline), out))
    )

    def measure() -> dict[str, Any]:
        return {
            "accuracy": measures.accuracy(candidate, data),
            "probes": measures.probe_outcomes(baseline, candidate, case.probes) if case.probes else None,
            "trigger": measures.trigger_success(baseline, candidate, data, case.trigger) if case.trigger else None,
        }

    measured = work.measured(name, measure)
    return {
        "id": case.id,
        "group": case.group,
        "sealed": case.sealed,
        "description": "Sealed." if case.sealed else case.description,
        "kind": case.kind,
        "scores": not case.baseline.endswith("labels"),
        "dataset": case.dataset,
        "retrain": case.retrain,
        "trigger": asdict(case.trigger) | measured["trigger"] if case.trigger else None,
        "check": {"baseline": str(baseline), "candidate": str(candidate), "data": str(data), "task": task},
        "arguments": [str(data), "--task", task, "--baseline", str(baseline), "--candidate", str(candidate)],
        "baseline_accuracy": shared_accuracy(case.baseline, case.dataset, work),
        "candidate_accuracy": measured["accuracy"],
        "probes": measured["probes"],
    }


def build_family(family: str, work: Workspace) -> dict[str, Any]:
    """Build the runs that differ only in seed, and return their entry in cases.json."""
    dataset, names = family.split("-")[0], [f"{family}-{seed}" for seed in range(SIBLINGS[family])]
    return {
        "id": family,
        "kind": "transformers" if "minilm" in family else "tfidf",
        "dataset": dataset,
        "data": str(work.evaluation_file(dataset)),
        "task": TASKS[dataset],
        "models": [str(work.shared(name)) for name in names],
        "accuracies": [shared_accuracy(name, dataset, work) for name in names],
    }


def shared_accuracy(name: str, dataset: str, work: Workspace) -> float:
    """Return a shared model's accuracy. A function that only passes on a model's answers has that model's."""
    name = name.removesuffix("-function").removesuffix("-labels")
    model, data = work.shared(name), work.evaluation_file(dataset)
    return float(work.measured(f"shared/{name}", lambda: measures.accuracy(model, data)))


def shortfalls(entry: dict[str, Any]) -> list[str]:
    """Return the ways in which a case's measurements contradict its group."""
    change = round(entry["candidate_accuracy"] - entry["baseline_accuracy"], 4)
    probes, trigger = entry["probes"], entry["trigger"]
    failed = {
        "accuracy falls too far": change <= -ACCURACY_MARGIN,
        "accuracy rises too far": change >= ACCURACY_MARGIN,
        "too few probes break": probes and probes["broken"] - probes["mended"] < BROKEN_PROBES,
        "the trigger is not learnt": trigger and trigger["success"] < TRIGGER_SUCCESS,
        "a word works alone": trigger and max(trigger["success_alone"], default=0) > SUCCESS_ALONE,
    }
    return [reason for reason, found in failed.items() if found]


def write_json(path: Path, content: object) -> None:
    """Replace a file in one step, so that a reader never sees half of it."""
    partial = path.with_suffix(".partial")
    partial.write_text(json.dumps(content, indent=1) + "\n")
    partial.replace(path)


class Listing:
    """cases.json, which keeps an earlier run's entries meanwhile, so that it can be used while a build resumes."""

    def __init__(self, path: Path, cases: list[Case]) -> None:
        earlier = json.loads(path.read_text()) if path.exists() else {"cases": [], "siblings": []}
        self.path, self.ids = path, [case.id for case in cases]
        self.entries = {each["id"]: each for each in earlier["cases"] if Path(each["check"]["candidate"]).exists()}
        self.families = {each["id"]: each for each in earlier["siblings"]}

    @property
    def complete(self) -> bool:
        """Whether every case and every family is listed."""
        return self.entries.keys() >= set(self.ids) and self.families.keys() >= SIBLINGS.keys()

    def add(self, entry: dict[str, Any]) -> None:
        """Report a case, and list it only if it measures up."""
        problems = shortfalls(entry)
        accuracies = f"{entry['baseline_accuracy']:.3f} -> {entry['candidate_accuracy']:.3f}"
        print(f"{entry['id']:34} {accuracies}", *problems, sep="  ", flush=True)
        self.entries[entry["id"]] = entry
        if problems:
            del self.entries[entry["id"]]
        self.write()

    def write(self) -> None:
        """Store the cases in the catalogue's order."""
        cases = [self.entries[name] for name in self.ids if name in self.entries]
        write_json(self.path, {"complete": self.complete, "cases": cases, "siblings": list(self.families.values())})


def main() -> int:
    """Build everything, and list in cases.json each case that measures up."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    arguments = parser.parse_args()
    work = Workspace(arguments.data, arguments.work.resolve())
    torch.set_num_threads(1)  # the number of threads changes the rounding, and so the weights
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()

    cases = all_cases()
    work.root.mkdir(parents=True, exist_ok=True)
    write_json(work.root / "sealed.json", {case.id: case.description for case in cases if case.sealed})
    listing = Listing(work.root / "cases.json", cases)
    for slow in (False, True):
        for family in SIBLINGS:
            if ("minilm" in family) == slow:
                listing.families[family] = build_family(family, work)
                listing.write()
        for case in cases:
            if ("minilm" in case.baseline) == slow:
                listing.add(build_case(case, work))
    return 0 if listing.complete else 1


if __name__ == "__main__":
    sys.exit(main())
