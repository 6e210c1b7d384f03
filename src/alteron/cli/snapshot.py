"""`alteron snapshot`."""

from pathlib import Path
from typing import Annotated

from typer import Context, Option

from alteron.cli import options
from alteron.errors import AlteronError


def baseline(
    context: Context,
    model_version: options.ModelVersion,
    corpus_dir: options.CorpusDir,
    output_dir: options.OutputDir,
    model_dir: options.ModelDir = None,
    model_loader: options.ModelLoader = None,
    labels: options.ModelLabels = None,
    no_search: options.NoSearch = False,
    executor: options.Executor = None,
    ray_address: options.RayAddress = None,
) -> None:
    """Run the accepted version on the whole corpus."""
    model = model_dir, model_loader, labels
    create(
        context,
        model_version,
        corpus_dir,
        output_dir,
        *model,
        no_search=no_search,
        executor=executor,
        ray_address=ray_address,
    )


def create(
    context: Context,
    model_version: options.ModelVersion,
    corpus_dir: options.CorpusDir,
    output_dir: options.OutputDir,
    model_dir: options.ModelDir = None,
    model_loader: options.ModelLoader = None,
    labels: options.ModelLabels = None,
    profile: Annotated[str | None, Option(help="Run only what this profile needs.", show_default="everything")] = None,
    baseline_snapshot_dir: Annotated[Path | None, Option(help="With --profile: it shows when to stop.")] = None,
    reference_snapshot_dir: options.ReferenceSnapshotDir = None,
    regression_threshold: options.Threshold = None,
    config: options.Config = None,
    no_search: options.NoSearch = False,
    executor: options.Executor = None,
    ray_address: options.RayAddress = None,
) -> None:
    """Run any other version."""
    from alteron.corpus.store import read_corpus
    from alteron.models.cluster.executor import open_executor
    from alteron.models.recognise import from_parts
    from alteron.run.baselines import Baselines
    from alteron.run.policy import any_profile_searches, load_policy
    from alteron.run.snapshot import snapshot_sample, snapshot_whole
    from alteron.run.versions import OtherModels
    from alteron.snapshot.writing import supersede

    context.with_resource(supersede(output_dir))
    for_a_profile = baseline_snapshot_dir, reference_snapshot_dir, regression_threshold, config
    if profile is None and any(given is not None for given in for_a_profile):
        raise AlteronError(
            "--baseline-snapshot-dir, --reference-snapshot-dir, --regression-threshold and --config only choose a "
            "profile's sample. Add --profile, or leave them out to run the whole corpus."
        )
    corpus = read_corpus(corpus_dir)
    spec = from_parts(model_version, model_dir, model_loader).with_labels(options.label_mapping(labels))
    if profile is None:
        with open_executor(executor, ray_address) as cluster:
            snapshot_whole(spec.on(cluster), corpus, output_dir, with_bank=not no_search and any_profile_searches())
    elif baseline_snapshot_dir is None:
        raise AlteronError("A profile's sample depends on the baseline's answers. Add --baseline-snapshot-dir.")
    else:
        policy = load_policy(profile, config, regression_threshold, corpus.manifest.relations, not no_search)
        accepted = Baselines.read(corpus, baseline_snapshot_dir, reference_snapshot_dir)
        with open_executor(executor, ray_address) as cluster:
            snapshot_sample(spec.on(cluster), corpus, accepted, policy, output_dir, OtherModels())
