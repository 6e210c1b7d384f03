"""`alteron explain`: from a finished run and its two models to a page that says why pairs broke."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

from alteron.compare.findings import Against
from alteron.config.params import read_params
from alteron.corpus.store import Corpus
from alteron.errors import AlteronError, excerpt, unknown
from alteron.models.loading import start_model
from alteron.models.model import Model
from alteron.models.recognise import from_text
from alteron.models.spec import ModelSpec
from alteron.relations.registry import read_registry
from alteron.report.explanation_files import refuse_foreign_explanation
from alteron.report.formats.explanation import in_words, shown_explanation
from alteron.report.formats.pages.explain import write_explanation
from alteron.report.wording.search import describe_probe
from alteron.report.wording.sentence import NOTABLE
from alteron.run import layout
from alteron.run.afterwards.finished import FinishedRun
from alteron.run.afterwards.which_comparison import (
    findings_against,
    left_out,
    version_of,
    was_judged_as,
    worse_comparison,
)
from alteron.run.policy import load_policy
from alteron.run.recording import as_judged
from alteron.run.versions import accepted_model, candidate_model
from alteron.search.bench import Bench, QueriedModel
from alteron.search.explain.analysis import analyse
from alteron.search.explain.cases import Case, gather_cases, is_sampled
from alteron.search.explain.findings import Explanation
from alteron.snapshot.agreement import find_differing
from alteron.snapshot.store import Snapshot, SnapshotManifest, read_snapshot

_CALLS, _FEWEST_CALLS = 3000, 500
_CHARACTERS = 400_000  # about a minute's worth for DistilBERT on two cores
_REPEATS = 3  # calls of a random model that must agree on an answer
_RECHECKED = 24  # inputs a version


@dataclass(frozen=True)
class VersionFlags:
    """The flags of `alteron explain` for the baseline or the candidate. What is None is found from the run."""

    role: str
    model: str | None
    labels: dict[str, str]
    snapshot_dir: Path | None
    python: Path | None


def explain(
    run: FinishedRun,
    baseline: VersionFlags,
    candidate: VersionFlags,
    mr_ids: Sequence[str],
    budget: int | None,
    config: Path | None,
) -> Explanation:
    """Ask both models new questions to find why a run's cases broke. Write the explanation, and return it.

    `mr_ids` limits it to those relations' pairs. `budget` is the most inputs to predict; None chooses it by the texts'
    length. Fail if a model or a snapshot is not the one that was judged.
    """
    corpus = run.corpus
    refuse_foreign_explanation(run.report_dir)
    policy = load_policy(run.summary.profile, config, None, corpus.manifest.relations)
    relations = _chosen([row.measure for row in run.summary.relations], mr_ids)
    only = relations if mr_ids else []
    against = _against(run, baseline, only)
    old_spec, new_spec = _spec(run, baseline, against), _spec(run, candidate, "candidate")
    old, new = _snapshot(run, baseline, against), _snapshot(run, candidate, "candidate")
    judged = findings_against(run.summary, against)
    gathered = gather_cases(corpus, old.results, new.results, policy, judged, relations)
    cases = [case for case in gathered if case.mr_id or not only]
    contrast = [case for case in gathered if only and not case.mr_id]

    fairness = [
        mr_id
        for mr_id, info in corpus.manifest.relations.items()
        if "fairness-alert" in (info.severity, policy.for_relation(mr_id).severity)
    ]
    notes = list(run.summary.causes) if against == "baseline" else []
    if against == "baseline" and not only:
        notes += [f"From the search: {describe_probe(row)}" for row in run.summary.search if row.status in NOTABLE]
    if is_sampled(cases, judged):
        notes.append("The counts are of a random sample of this large run.")
    with start_model(old_spec, corpus.task) as started_old, start_model(new_spec, corpus.task) as started_new:
        models = as_judged(started_old(corpus), old), as_judged(started_new(corpus), new)
        before, after = (QueriedModel(each, repeats=_REPEATS if each.stability == "random" else 1) for each in models)
        bench = Bench(before, after, budget or _default_budget(corpus), corpus.task)
        bench.calls += _recheck(models[0], "baseline", old, cases, bench.budget)
        bench.calls += _recheck(models[1], "candidate", new, cases, bench.budget)
        explanation = analyse(cases, contrast, models, bench, fairness, notes)
    explanation = in_words(shown_explanation(explanation, policy.examples), corpus.task)
    explanation = replace(explanation, against=against, left_out=left_out(run, against, only))
    write_explanation(run.report_dir, explanation, run.summary.signature)
    return explanation


def _against(run: FinishedRun, baseline: VersionFlags, mr_ids: Sequence[str]) -> Against:
    """Return which comparison to explain. A snapshot that is named decides; in a pipeline, the worse one does.

    Only a pipeline knows where the reference is without being told.
    """
    if baseline.snapshot_dir:
        manifest = SnapshotManifest.read(baseline.snapshot_dir)
        if was_judged_as(manifest, run.summary, "reference") and not was_judged_as(manifest, run.summary, "baseline"):
            return "reference"
        return "baseline"
    return worse_comparison(run.summary, mr_ids) if run.in_pipeline else "baseline"


def _spec(run: FinishedRun, flags: VersionFlags, judged_as: str) -> ModelSpec:
    """Return the model that the flags name or, in a pipeline, the one that params.yaml has in that role."""
    if flags.model:
        spec = from_text(flags.model)
    elif run.in_pipeline and judged_as == "candidate":
        spec = candidate_model(read_params())
    elif run.in_pipeline:
        params = read_params()
        spec = accepted_model(params, getattr(params, judged_as))
    else:
        raise AlteronError(f"An explanation asks both models new questions. Name the {flags.role} with --{flags.role}.")
    return spec.with_labels(flags.labels, f"--{flags.role}-labels").with_python(flags.python)


def _snapshot(run: FinishedRun, flags: VersionFlags, judged_as: str) -> Snapshot:
    """Read a version's snapshot from the named folder or its usual one. Fail if it is not the one that was judged."""
    role, summary = flags.role, run.summary
    version, flag = version_of(summary, judged_as), f"--{role}-snapshot-dir"
    if run.in_pipeline:
        usual = layout.snapshot(version) if role == "baseline" else layout.snapshot(version, summary.profile)
    else:
        usual = run.report_dir / (layout.BASELINE_SNAPSHOT if role == "baseline" else layout.CANDIDATE_SNAPSHOT)
    if not (flags.snapshot_dir or run.in_pipeline or usual.is_dir()):
        raise AlteronError(f"{run.report_dir}: the {role}'s snapshot is not beside these reports. Name it with {flag}.")
    folder = flags.snapshot_dir or usual
    snapshot = read_snapshot(folder, run.corpus)
    if not was_judged_as(snapshot.manifest, summary, judged_as):
        raise AlteronError(
            f"{folder}: not the snapshot of {version} on which {run.report_dir} was judged. Name that one with {flag}, "
            "or run the gate again."
        )
    return snapshot


def _chosen(judged: Sequence[str], names: Sequence[str]) -> list[str]:
    """Return the judged relations that these ids or sets name, or all if there are no names."""
    sets = read_registry().sets
    for name in names:
        if not {name, *sets.get(name, ())}.intersection(judged):
            raise AlteronError(f"--mr-ids: in this run, {unknown('relation', name, judged)}")
    return [mr_id for mr_id in judged if not names or any(mr_id in (name, *sets.get(name, ())) for name in names)]


def _default_budget(corpus: Corpus) -> int:
    """Return how many model calls to allow: fewer where the texts are long."""
    characters = fmean(sum(map(len, source.texts)) for source in corpus.sources)
    return max(_FEWEST_CALLS, min(_CALLS, int(round(_CHARACTERS / characters, -2))))


def _recheck(model: Model, role: str, snapshot: Snapshot, cases: Sequence[Case], budget: int) -> int:
    """Ask a few stored inputs again and return how many. Fail if the model's answers are not the snapshot's."""
    size = max(1, min(_RECHECKED, budget // 20))
    # Failures are where the versions differ, but for a noisy model they are also where it will not repeat itself.
    telling = [case for case in cases if case.broke][: (size + 1) // 2] if model.repeats_itself else []
    asked = [*telling, *cases[: size - len(telling)]]
    stored = {case.shown: case.old[-1] if role == "baseline" else case.new[-1] for case in asked}
    now = model.predict(list(stored))
    both = [(was, now[texts]) for texts, was in stored.items()]
    # Among so few answers, chance counts for more.
    differing = find_differing(both, snapshot.manifest.noise, slack=0.25 + 1 / len(both))
    changed = [list(stored)[at] for at in differing]
    if changed:
        raise AlteronError(
            f"This {role} is not the {model.spec.version} of the snapshot: it answers {len(changed)} of {len(stored)} "
            f"inputs differently, such as {excerpt(changed[0][0])}. Give the model that was judged, with the same "
            f"--{role}-labels, or run the gate again."
        )
    return len(stored)
