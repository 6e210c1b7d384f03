"""Apply the relations to data/sources."""

from alteron.config.params import read_params
from alteron.console import say
from alteron.run import layout
from alteron.run.corpus import make_corpus
from alteron.run.exits import errors_exit_2

with errors_exit_2():
    params = read_params()
    make_corpus(layout.source_files(), params.corpus, layout.CORPUS)

    if not (weights := layout.model(params.baseline)).exists():
        say(
            f"If the corpus has changed, the baseline {params.baseline} must run again, and {weights} is not here. "
            f"Fetch it with `dvc pull {weights}`, or run the pipeline where it is and `dvc push` the new snapshot.",
            "yellow",
        )
