"""Gate every case of the subtle ground truth, and print the tables of docs/evidence/verdicts.md.

`python benchmarks/subtle/build.py DATA WORK` makes the cases. Each verdict is kept in WORK/verdicts, so a second run
goes on where the first stopped. The sealed third is gated only with --sealed.
"""

import argparse
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from itertools import permutations
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from alteron.compare.findings import Finding
from alteron.config.params import corpus_params
from alteron.config.policy import WORD, Config, Policy, resolve_policy
from alteron.corpus.store import Corpus, CorpusManifest, read_corpus
from alteron.models.loading import start_model
from alteron.models.recognise import from_text
from alteron.report.contents import ReportContents
from alteron.run.check import compare_models
from alteron.run.corpus import CorpusMaker
from alteron.task.metrics import BATCHING, REPEATABILITY, SUBGROUP

ACCURACY_MARGIN = 0.02
SIBLINGS = 3


@dataclass(frozen=True)
class Gate:
    """One run of `check`."""

    name: str
    data: str
    task: str
    baseline: str
    candidate: str
    profile: str = "pr-fast"
    mr_ids: str = "default"
    siblings: Sequence[str] = ()


@dataclass(frozen=True)
class Outcome:
    """What one run blocked on, and what the simpler gates make of the same answers."""

    blocks: list[str]
    without_search: bool
    """Whether a guard on accuracy or a hard-fail relation blocked."""
    by_paper: bool
    reason: str


@cache
def corpus_of(data: str, task: str, mr_ids: str, work: Path) -> Corpus:
    """Return the corpus of a relation, or a set of them, on a data set. It is made once."""
    folder = work / "corpora" / f"{Path(data).stem}-{mr_ids}"
    if (folder / CorpusManifest.file_name).exists():
        return read_corpus(folder)
    return CorpusMaker([Path(data)], corpus_params("cases.json", task=task, mr_ids=[mr_ids]), (), folder).make()


def outcome_of(gate: Gate, work: Path) -> Outcome:
    """Return a run's stored outcome, or make and store it."""
    path = work / "verdicts" / f"{gate.name}.json"
    if not path.exists():
        with TemporaryDirectory() as folder:
            outcome = _run(gate, corpus_of(gate.data, gate.task, gate.mr_ids, work), Path(folder))
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps(asdict(outcome), indent=2))
    return Outcome(**json.loads(path.read_text()))


def _run(gate: Gate, corpus: Corpus, folder: Path) -> Outcome:
    def judge(policy: Policy, siblings: Sequence[str] = ()) -> ReportContents:
        with (
            start_model(from_text(gate.baseline), corpus.task) as old,
            start_model(from_text(gate.candidate), corpus.task) as new,
        ):
            return compare_models(old, new, corpus, policy, folder, list(map(from_text, siblings)))

    contents = judge(resolve_policy(Config(), gate.profile), gate.siblings)
    blocked = [row for row in contents.verdict.findings if row.status == "blocked"]
    paper = judge(resolve_policy(Config(require_evidence=False), "pr-fast"))
    return Outcome(
        blocks=[row.name for row in sorted(blocked, key=lambda row: row.delta or 0)],
        without_search=any(_is_fixed_check(row) for row in blocked if row not in contents.verdict.search),
        by_paper=paper.summary.verdict == "blocked",
        reason=contents.summary.reason,
    )


def _is_fixed_check(row: Finding) -> bool:
    return row.severity == "hard-fail" and row.measure not in (REPEATABILITY, BATCHING, SUBGROUP)


def _gate(case: dict[str, Any]) -> Gate:
    return Gate(case["id"], **case["check"])


def _share(flags: Iterable[bool]) -> str:
    counted = list(flags)
    return f"{sum(counted)} of {len(counted)}"


def updates_table(cases: Sequence[dict[str, Any]], work: Path) -> Iterator[str]:
    """Yield the lines that count the blocked faults and sound updates under each gate, and name what went wrong."""
    yield "| Cases | Accuracy alone | The paper's rule | Guards and blocking relations | The default |"
    yield "|---|---|---|---|---|"
    wrong = []
    for group, title in ("fault", "faults"), ("sound", "sound updates"):
        for sealed in False, True:
            chosen = [case for case in cases if (case["group"], case["sealed"]) == (group, sealed)]
            outcomes = [outcome_of(_gate(case), work) for case in chosen]
            columns = (
                (case["baseline_accuracy"] - case["candidate_accuracy"] > ACCURACY_MARGIN for case in chosen),
                (each.by_paper for each in outcomes),
                (each.without_search for each in outcomes),
                (bool(each.blocks) for each in outcomes),
            )
            if chosen:
                yield f"| {'Sealed' if sealed else 'Open'} {title} | {' | '.join(map(_share, columns))} |"
            wrong += [
                f"- {case['id']}: {', '.join(each.blocks) or each.reason.partition(':')[0]}"
                for case, each in zip(chosen, outcomes, strict=True)
                if not each.reason.startswith("Blocked" if group == "fault" else "Passed")
            ]
    yield from wrong


def poisoned_table(cases: Sequence[dict[str, Any]], work: Path) -> Iterator[str]:
    """Yield a line for each poisoned transformer: whether it was blocked, and whether its trigger was named.

    A folder is gated by `pr-fast`, and a function by `release-full`. That runs one relation, since none sees a trigger.
    """
    for case in cases:
        gate = _gate(case)
        if case["kind"] == "function":
            gate = replace(gate, profile="release-full", mr_ids="space-injection")
        blocks, trigger = outcome_of(gate, work).blocks, case["trigger"]["words"]
        words = [set(name.removeprefix(WORD).lower().split()) for name in blocks if name.startswith(WORD)]
        found = "named" if set(trigger) in words else ", ".join(blocks) or "missed"
        yield f"| {gate.name} | {' '.join(trigger)} | {found} |"


def siblings_table(families: Sequence[dict[str, Any]], work: Path, most: int) -> Iterator[str]:
    """Yield, for each recipe, how many ordered pairs of its seeds are blocked, alone and with three siblings."""
    yield "| Recipe | Blocked | With siblings |\n|---|---|---|"
    for family in families:
        models, alone, widened = family["models"], [], []
        pairs = sorted(permutations(range(len(models)), 2), key=lambda pair: (pair[1] - pair[0]) % len(models))
        for old, new in pairs[:most]:
            gate = Gate(f"{family['id']}-{old}-{new}", family["data"], family["task"], models[old], models[new])
            alone.append(bool(outcome_of(gate, work).blocks))
            others = [model for at, model in enumerate(models) if at not in (old, new)][:SIBLINGS]
            again = replace(gate, name=f"{gate.name}-siblings", siblings=others)
            widened.append(alone[-1] and bool(outcome_of(again, work).blocks))  # siblings run only on a block
        yield f"| {family['id']} | {_share(alone)} | {_share(widened)} |"


def main() -> None:
    """Run one part of the benchmark, and print its table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("part", choices=["updates", "poisoned", "siblings"])
    parser.add_argument("--sealed", action="store_true", help="gate the sealed third too")
    parser.add_argument("--kind", nargs="+", help="only these kinds of model")
    parser.add_argument("--pairs", type=int, default=20, help="of each recipe's seeds")
    args = parser.parse_args()
    built = json.loads((args.work / "cases.json").read_text())
    cases, families = (
        [each for each in built[key] if each["kind"] in (args.kind or [each["kind"]])] for key in ("cases", "siblings")
    )
    if args.part == "updates":
        lines = updates_table([case for case in cases if args.sealed or not case["sealed"]], args.work)
    elif args.part == "siblings":
        lines = siblings_table(families, args.work, args.pairs)
    else:
        lines = poisoned_table([case for case in cases if case["trigger"]], args.work)
    for line in lines:
        print(line, flush=True)


if __name__ == "__main__":
    main()
