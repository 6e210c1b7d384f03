"""Flags that several commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option
from typer.core import TyperCommand

OutputDir = Annotated[Path, Option(help="The folder to write.")]
CorpusDir = Annotated[Path, Option(help="The corpus's folder.")]
BaselineSnapshotDir = Annotated[Path, Option(help="The folder of the baseline's snapshot.")]
ReferenceSnapshotDir = Annotated[Path | None, Option(help="An earlier version's snapshot, to catch slow drift.")]
MustPass = Annotated[Path | None, Option(metavar="FILE", help="Labelled texts on which any new failure blocks.")]
ModelDir = Annotated[Path | None, Option(help="Hugging Face weights, or a folder with a model.yaml.")]
ModelLoader = Annotated[str | None, Option(metavar="SPEC", help="file.py:function or module:function.")]
ModelVersion = Annotated[str, Option(help="The version's name in reports.")]
Profile = Annotated[str, Option(help="pr-fast, release-full, or one from the config.")]
Config = Annotated[Path | None, Option(help="The policy file.", show_default="alteron.yaml, if present")]
Threshold = Annotated[float | None, Option(help="Flag a pass rate that falls by more.", show_default="0.05")]
MrIds = Annotated[list[str] | None, Option(metavar="ID...", help="Relations or sets of them.", show_default="default")]
TextColumn = Annotated[
    list[str] | None, Option(metavar="C...", help="A name, or a number from 1. For NLI: premise, then hypothesis.")
]
LabelColumn = Annotated[str | None, Option(metavar="C", help="A name, or a number from 1.")]
Language = Annotated[str, Option(metavar="CODE", help="Other than en, only language-neutral relations run.")]
Seed = Annotated[int, Option(help="Decides every random choice, and the order of the corpus.")]

_MANY = ("--mr-ids", "--text-column", "--sa-source", "--nli-source", "--topic-source")


class ManyValues(TyperCommand):
    """Reads `--mr-ids a b` as `--mr-ids a --mr-ids b`, since typer gives a flag one value."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spread: list[str] = []
        flag = None
        for arg in args:
            if arg.startswith("-"):
                flag = name if (name := arg.partition("=")[0]) in _MANY else None
            elif flag and spread[-1] != flag:
                spread.append(flag)
            spread.append(arg)
        return super().parse_args(ctx, spread)
