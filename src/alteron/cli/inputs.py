"""`alteron corpus export`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from alteron.cli import options


def export(
    corpus_dir: options.CorpusDir,
    output: Annotated[Path, Option(metavar="FILE", help="A .jsonl file, which is exact, or a .csv file.")],
) -> None:
    """Write each distinct input once, for a model that runs elsewhere. With its answers added, the file is a MODEL."""
    from alteron.console import say
    from alteron.corpus.export import export_inputs
    from alteron.corpus.store import read_corpus

    count = export_inputs(read_corpus(corpus_dir), output)
    say(f"{count:,} inputs in {output}. Add each one's `label`, and its `score` if there is one.")
