"""`alteron snapshot`."""

from typing import Annotated

from typer import Option

from alteron.cli import options


def baseline(
    model_version: options.ModelVersion,
    corpus_dir: options.CorpusDir,
    output_dir: options.OutputDir,
    model_dir: options.ModelDir = None,
    model_loader: options.ModelLoader = None,
) -> None:
    """Run the accepted version on the whole corpus."""
    create(model_version, corpus_dir, output_dir, model_dir, model_loader)


def create(
    model_version: options.ModelVersion,
    corpus_dir: options.CorpusDir,
    output_dir: options.OutputDir,
    model_dir: options.ModelDir = None,
    model_loader: options.ModelLoader = None,
    profile: Annotated[str | None, Option(help="Run only this profile's sample.", show_default="all")] = None,
    config: options.Config = None,
) -> None:
    """Run any other version."""
    from alteron.corpus.store import read_corpus
    from alteron.models.spec import from_parts
    from alteron.run.policy import load_policy
    from alteron.run.snapshot import make_snapshot
    from alteron.snapshot.store import superseding

    with superseding(output_dir):
        corpus = read_corpus(corpus_dir)
        policy = load_policy(profile, config, in_corpus=corpus.manifest.relations) if profile else None
        make_snapshot(from_parts(model_version, model_dir, model_loader), corpus, output_dir, policy)
