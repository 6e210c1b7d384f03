"""Make the corpus, by applying the relations to data/sources."""

from alteron.config.params import read_params
from alteron.config.policy import read_config
from alteron.console import say
from alteron.pipeline.lock import PipelineLock, hash_corpus_inputs
from alteron.run import layout
from alteron.run.corpus import CorpusMaker
from alteron.run.exits import errors_exit_2

with errors_exit_2():
    params = read_params()
    files, inputs = layout.source_files(params.corpus.must_pass), hash_corpus_inputs(params)
    corpus = CorpusMaker(files, params.corpus, read_config().slice_columns, layout.CORPUS).make()
    PipelineLock.update(corpus_inputs=inputs, corpus_sha256=corpus.sha256)

    for version in {params.baseline, params.reference}:
        if not (weights := layout.model(version)).exists():
            say(
                f"If the corpus has changed, the accepted version {version} must run again, and {weights} is not here. "
                f"Fetch it with `dvc pull {weights}`, or run the pipeline where it is and `dvc push` the new snapshot.",
                "yellow",
            )
