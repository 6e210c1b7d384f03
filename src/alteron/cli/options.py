"""Flags that several commands share."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option
from typer.core import TyperCommand

from alteron.errors import AlteronError, excerpt
from alteron.task.tasks import TaskName

_MODEL = "A folder, a model file, a .yaml file, a hub id, an MLflow URI or file.py:function."

Data = Annotated[list[str], Argument(help="Labelled examples: files, folders with one for each class, or hf:NAME.")]
Task = Annotated[
    TaskName | None,
    Option(help="topic is any classifier that gives a text one class.", show_default="as the data shows"),
]
Baseline = Annotated[str, Option(metavar="MODEL", help=f"The accepted version. {_MODEL}")]
Candidate = Annotated[str, Option(metavar="MODEL", help=f"The new version. {_MODEL}")]
BaselineModel = Annotated[
    str | None, Option("--baseline", metavar="MODEL", help="The baseline itself, so that the search can try words too.")
]
Siblings = Annotated[
    list[str] | None,
    Option(metavar="MODEL...", help="The baseline's recipe under other seeds. Thresholds widen by their spread."),
]
NoSearch = Annotated[bool, Option("--no-search", help="Do without the search for inputs on which the versions differ.")]
OutputDir = Annotated[Path, Option(help="The folder to write.")]
CorpusDir = Annotated[Path, Option(help="The corpus's folder.")]
BaselineSnapshotDir = Annotated[Path, Option(help="The folder of the baseline's snapshot.")]
ReferenceSnapshotDir = Annotated[Path | None, Option(help="An earlier version's snapshot, to catch slow drift.")]
Unlabelled = Annotated[list[str] | None, Option(metavar="DATA...", help="Traffic without labels, to compare on too.")]
NoLabels = Annotated[bool, Option("--no-labels", help="The data is unlabelled traffic. Accuracy is not checked.")]
MustPass = Annotated[Path | None, Option(metavar="FILE", help="Labelled texts on which any new failure blocks.")]
ModelDir = Annotated[Path | None, Option(help="The model's folder or file.")]
ModelLoader = Annotated[str | None, Option(metavar="SPEC", help="file.py:function or module:function.")]
ModelVersion = Annotated[str, Option(help="The version's name in reports.")]
Profile = Annotated[str, Option(help="pr-fast, release-full, or one from the config.")]
Config = Annotated[Path | None, Option(help="The policy file.", show_default="alteron.yaml, if present")]
Threshold = Annotated[float | None, Option(help="Flag a pass rate that falls by more.", show_default="0.05")]
MrIds = Annotated[list[str] | None, Option(metavar="ID...", help="Relations or sets of them.", show_default="default")]
TextColumn = Annotated[
    list[str] | None,
    Option(metavar="C...", help="A name, or a number from 1. For pairs, give two."),
]
LabelColumn = Annotated[
    list[str] | None, Option(metavar="C", help="A name, or a number from 1. For multilabel, repeat it for 0/1 columns.")
]
LabelSeparator = Annotated[
    str | None, Option(metavar="S", help="What joins labels in a cell, or none.", show_default="any one of , ; | #")
]
NoHeader = Annotated[bool, Option("--no-header", help="The first row is data. Give the columns by number.")]
Separator = Annotated[
    str | None, Option(metavar="S", help="Between columns: a character, tab or space.", show_default="worked out")
]
Sheet = Annotated[
    str | None,
    Option(metavar="NAME", help="A workbook's sheet, or a JSON file's split.", show_default="first, or test"),
]
Encoding = Annotated[str | None, Option(metavar="NAME", help="Of text files, such as cp1252.", show_default="utf-8")]
Labels = Annotated[
    list[str] | None,
    Option(metavar="OLD=NEW...", help="Rename or merge classes. OLD=- retires one, and NEW=NEW adds one."),
]
ModelLabels = Annotated[list[str] | None, Option(metavar="OLD=NEW...", help="Map the model's labels to the data's.")]
Python = Annotated[
    Path | None, Option(metavar="PYTHON", help="The interpreter or virtual environment in which that version runs.")
]
Language = Annotated[
    str | None, Option(metavar="CODE", help="The texts' language, or mul for several.", show_default="en, checked")
]
Seed = Annotated[int, Option(help="Decides every random choice, and the order of the corpus.")]
Executor = Annotated[
    Literal["local", "ray"] | None,
    Option(help="ray shards inference over workers.", show_default="ALTERON_EXECUTOR, or local"),
]
RayAddress = Annotated[
    str | None,
    Option(metavar="HOST:PORT", help="A Ray cluster to join.", show_default="ALTERON_RAY_ADDRESS, or a local cluster"),
]

_MANY = (
    *("--mr-ids", "--text-column", "--sa-source", "--nli-source", "--topic-source"),
    *("--labels", "--baseline-labels", "--candidate-labels", "--siblings", "--unlabelled"),
)


def label_mapping(values: list[str] | None) -> dict[str, str]:
    """Return a dict from old labels, in lower case, to new ones, given OLD=NEW pairs parted by spaces or commas.

    Fail on a pair that lacks a side, or on a label that is mapped to two different ones.
    """
    mapping: dict[str, str] = {}
    for value in values or ():
        for pair in re.split(r",(?=[^,=]*=)", value) if value.count("=") > 1 else [value]:
            old, _, new = (part.strip() for part in pair.strip(" ,").partition("="))
            if not (old and new):
                raise AlteronError(
                    f"{excerpt(pair)} maps no label. Write pairs such as LABEL_0=negative LABEL_1=positive."
                )
            if mapping.setdefault(old.casefold(), new) != new:
                raise AlteronError(f"The label {excerpt(old)} is mapped twice. Keep one.")
    return mapping


def data_sources(values: list[str]) -> list[Path | str]:
    """Return each data argument as a Path, or as it is if it names a data set on the hub (hf:NAME)."""
    from alteron.sources.hub import name_or_path

    return [name_or_path(value) for value in values]


class ManyValues(TyperCommand):
    """A command that reads `--mr-ids a b` as `--mr-ids a --mr-ids b`, since typer gives a flag one value."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Repeat each flag that takes many values before every one of them, and then parse as usual."""
        spread: list[str] = []
        flag = None
        for arg in args:
            if arg.startswith("-") and not re.match(r"-\d", arg):  # the label -1 is a value
                name = arg.partition("=")[0]
                flag = name if name in _MANY else None
            elif flag and spread[-1] != flag:
                spread.append(flag)
            spread.append(arg)
        return super().parse_args(ctx, spread)
