"""The commands that reach a verdict or act on one."""

from collections.abc import Mapping, Sequence
from contextlib import chdir
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Context, Exit, Option

from alteron.cli import options

if TYPE_CHECKING:
    from alteron.models.spec import ModelSpec
    from alteron.report.summary import Summary


def _print_verdict(summary: "Summary", folder: Path, arguments: Mapping[str, object], in_pipeline: bool = False) -> int:
    """Print the verdict, and return its exit status. The commands that are suggested repeat `arguments`."""
    from alteron.report.formats.terminal import print_summary
    from alteron.report.wording.next_steps import ReportPlace

    print_summary(summary, ReportPlace(folder, in_pipeline, arguments))
    return summary.exit_code


def _accepted(models: Sequence[str], labels: list[str] | None, python: Path | None) -> list["ModelSpec"]:
    """Return the specs of the baseline and its siblings, which share their labels and their interpreter."""
    from alteron.models.recognise import from_text

    mapping = options.label_mapping(labels)
    return [from_text(model).with_labels(mapping, "--baseline-labels").with_python(python) for model in models]


def check(
    context: Context,
    data: options.Data,
    baseline: options.Baseline,
    candidate: options.Candidate,
    output_dir: options.OutputDir,
    task: options.Task = None,
    profile: options.Profile = "pr-fast",
    mr_ids: options.MrIds = None,
    text_column: options.TextColumn = None,
    label_column: options.LabelColumn = None,
    label_separator: options.LabelSeparator = None,
    no_header: options.NoHeader = False,
    separator: options.Separator = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    labels: options.Labels = None,
    baseline_labels: options.ModelLabels = None,
    candidate_labels: options.ModelLabels = None,
    baseline_python: options.Python = None,
    candidate_python: options.Python = None,
    siblings: options.Siblings = None,
    no_search: options.NoSearch = False,
    must_pass: options.MustPass = None,
    unlabelled: options.Unlabelled = None,
    no_labels: options.NoLabels = False,
    language: options.Language = None,
    seed: options.Seed = 42,
    regression_threshold: options.Threshold = None,
    config: options.Config = None,
    executor: options.Executor = None,
    ray_address: options.RayAddress = None,
) -> None:
    """Compare two models on labelled examples. Exits 0 (passed), 1 (blocked) or 2 (no verdict)."""
    from alteron.models.cluster.executor import open_executor
    from alteron.models.recognise import from_text
    from alteron.report.formats.terminal import print_summary
    from alteron.report.wording.next_steps import ReportPlace
    from alteron.run import check as run
    from alteron.run.settings import resolve_settings, with_inferred_task

    context.with_resource(run.start_over(output_dir, with_baseline=True))
    policy, params = resolve_settings(
        "command line",
        profile=profile,
        config=config,
        regression_threshold=regression_threshold,
        mr_ids=mr_ids or None,
        search=not no_search,
        task=task or "topic",
        language=language,
        seed=seed,
        text_columns=text_column,
        label_column=label_column,
        label_separator=label_separator,
        no_header=no_header,
        separator=separator,
        sheet=sheet,
        encoding=encoding,
        labels=options.label_mapping(labels),
        must_pass=must_pass,
        no_labels=no_labels,
    )
    old, *others = _accepted([baseline, *(siblings or ())], baseline_labels, baseline_python)
    new = from_text(candidate).with_labels(options.label_mapping(candidate_labels), "--candidate-labels")
    new, sources = new.with_python(candidate_python), options.data_sources(data)
    traffic = options.data_sources(unlabelled or [])
    if task is None:
        params = with_inferred_task(sources, params)
    with open_executor(executor, ray_address) as cluster:
        contents = run.check(sources, params, old.on(cluster), new.on(cluster), policy, output_dir, others, traffic)
    print_summary(contents.summary, ReportPlace(output_dir, arguments=context.params), contents.seconds_per_input)
    raise Exit(contents.summary.exit_code)


def ci(
    context: Context,
    corpus_dir: options.CorpusDir,
    baseline_snapshot_dir: options.BaselineSnapshotDir,
    candidate_version: options.ModelVersion,
    output_dir: options.OutputDir,
    candidate_model_dir: options.ModelDir = None,
    model_loader: options.ModelLoader = None,
    labels: options.ModelLabels = None,
    baseline: options.BaselineModel = None,
    baseline_labels: options.ModelLabels = None,
    baseline_python: options.Python = None,
    siblings: options.Siblings = None,
    no_search: options.NoSearch = False,
    reference_snapshot_dir: options.ReferenceSnapshotDir = None,
    profile: options.Profile = "pr-fast",
    regression_threshold: options.Threshold = None,
    config: options.Config = None,
    executor: options.Executor = None,
    ray_address: options.RayAddress = None,
) -> None:
    """Run a candidate and gate it against a stored baseline. Exits 0 (passed), 1 (blocked) or 2 (no verdict)."""
    from alteron.corpus.store import read_corpus
    from alteron.models.cluster.executor import open_executor
    from alteron.models.recognise import from_parts
    from alteron.run.baselines import Baselines
    from alteron.run.check import gate_candidate, start_over
    from alteron.run.policy import load_policy
    from alteron.run.versions import OtherModels

    context.with_resource(start_over(output_dir, baseline_snapshot_dir, reference_snapshot_dir))
    corpus = read_corpus(corpus_dir)
    policy = load_policy(profile, config, regression_threshold, corpus.manifest.relations, not no_search)
    candidate = from_parts(candidate_version, candidate_model_dir, model_loader)
    candidate = candidate.with_labels(options.label_mapping(labels))
    [old] = _accepted([baseline], baseline_labels, baseline_python) if baseline else [None]
    others = OtherModels(old, _accepted(siblings or (), baseline_labels, baseline_python), needs_baseline=True)
    accepted = Baselines.read(corpus, baseline_snapshot_dir, reference_snapshot_dir)
    with open_executor(executor, ray_address) as cluster:
        summary = gate_candidate(candidate.on(cluster), others, corpus, accepted, policy, output_dir)
    model = {"candidate": None if model_loader else candidate_model_dir, "candidate_labels": labels}
    raise Exit(_print_verdict(summary, output_dir, context.params | model))


def diff(
    context: Context,
    corpus_dir: options.CorpusDir,
    baseline_snapshot_dir: options.BaselineSnapshotDir,
    candidate_snapshot_dir: Annotated[Path, Option(help="The folder of the candidate's snapshot.")],
    output_dir: options.OutputDir,
    reference_snapshot_dir: options.ReferenceSnapshotDir = None,
    profile: options.Profile = "pr-fast",
    regression_threshold: options.Threshold = None,
    config: options.Config = None,
    no_search: options.NoSearch = False,
) -> None:
    """Compare two snapshots and write the reports. Exits 0 whatever the verdict: `gate` acts on it."""
    from alteron.corpus.store import read_corpus
    from alteron.report.files import claim_reports
    from alteron.run.baselines import Baselines
    from alteron.run.check import diff_snapshots
    from alteron.run.policy import load_policy

    context.with_resource(claim_reports(output_dir))
    corpus = read_corpus(corpus_dir)
    policy = load_policy(profile, config, regression_threshold, corpus.manifest.relations, not no_search)
    accepted = Baselines.read(corpus, baseline_snapshot_dir, reference_snapshot_dir)
    summary = diff_snapshots(corpus, accepted, candidate_snapshot_dir, policy, output_dir).summary
    _print_verdict(summary, output_dir, context.params)


def gate(report_dir: Annotated[Path, Option(help="The folder that `diff` wrote.")]) -> None:
    """Print a report's verdict. Exits 0 (passed), 1 (blocked) or 2 (no verdict)."""
    from alteron.report.summary import Summary
    from alteron.run import layout

    summary = Summary.read(report_dir)
    if pipeline := layout.pipeline_of(report_dir, summary.profile):
        from alteron.pipeline.evidence import confirmed_summary

        with chdir(pipeline):
            summary = confirmed_summary(summary.profile)
        raise Exit(_print_verdict(summary, report_dir, {}, in_pipeline=True))
    raise Exit(_print_verdict(summary, report_dir, layout.placeholder_arguments(report_dir)))
