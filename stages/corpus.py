"""Apply the relations to data/sources."""

from alteron.config.params import read_params
from alteron.config.policy import read_config
from alteron.console import say
from alteron.run import layout
from alteron.run.corpus import make_corpus
from alteron.run.stage import stage

with stage():
    params = read_params()
    make_corpus(layout.source_files(params.corpus.must_pass), params.corpus, read_config().slice_columns, layout.CORPUS)

    for version in {params.baseline, params.reference}:
        if not (weights := layout.model(version)).exists():
            say(
                f"If the corpus has changed, the accepted version {version} must run again, and {weights} is not here. "
                f"Fetch it with `dvc pull {weights}`, or run the pipeline where it is and `dvc push` the new snapshot.",
                "yellow",
            )
