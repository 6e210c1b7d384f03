"""A Hugging Face data set, named as hf:NAME[:CONFIG][:SPLIT]."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from alteron.console import say
from alteron.errors import AlteronError, listing, require_extra, unknown
from alteron.sources.frames import arrow_rows, name_classes
from alteron.sources.names import EVALUATION
from alteron.sources.rows import RawTable, check_count, from_values

HUB_PREFIX = "hf:"


def name_or_path(argument: str) -> Path | str:
    """Return an argument as a Path, unless it starts with hf:. That stays a string, since a Path would tidy it."""
    return argument if argument.startswith(HUB_PREFIX) else Path(argument)


def hub_name(spec: str) -> str:
    """Return the name that a corpus gives to hf:NAME[:CONFIG][:SPLIT]: the same parts, joined by slashes.

    The owner or the folders above it are left out, so that no local path reaches a corpus:
    hf:nyu-mll/glue:sst2:validation gives glue/sst2/validation.
    """
    return spec.removeprefix(HUB_PREFIX).rstrip("/").rpartition("/")[2].replace(":", "/")


def read_hub(spec: str) -> RawTable:
    """Return one split of the Hugging Face data set hf:NAME[:CONFIG][:SPLIT] as a table, with its classes by name.

    If no split is named, the only evaluation split is read, or else the only split. The others are never downloaded.
    """
    name, *parts = spec.removeprefix(HUB_PREFIX).split(":")
    if not name or len(parts) > 2:
        raise AlteronError(f"{spec}: write hf:NAME[:CONFIG][:SPLIT], as in hf:nyu-mll/glue:sst2:validation.")
    require_extra("datasets", "A Hugging Face data set", "datasets")
    try:
        return _read(spec, name, parts)
    except AlteronError:
        raise
    except Exception as error:  # the library passes on whatever the network, the hub or a file's parser raises
        raise AlteronError(
            f"{spec}: cannot be loaded ({type(error).__name__}: {error}). Check the name and the connection."
        ) from error


def _read(spec: str, name: str, parts: list[str]) -> RawTable:
    import datasets

    configs = datasets.get_dataset_config_names(name)
    config = parts.pop(0) if len(parts) == 2 or (parts and parts[0] in configs) else None
    if config is not None and config not in configs:
        raise AlteronError(f"{spec}: {unknown('config', config, configs)}")
    builder = datasets.load_dataset_builder(name, config)
    if builder.name == "csv":  # pandas would read the texts "NA" and "null" as missing
        builder = datasets.load_dataset_builder(name, config, keep_default_na=False, na_values=[""])
    splits = builder.as_streaming_dataset()  # so that the other splits are never downloaded
    split = _choose_split(spec, parts[0] if parts else None, [str(each) for each in splits])
    if split_info := (builder.info.splits or {}).get(split):
        check_count(spec, split_info.num_examples)
    features = splits[split].features.to_dict() if splits[split].features else {}
    header: list[str] = []

    def rows() -> Iterator[list[Any]]:
        for batch in splits[split].with_format("arrow").iter(batch_size=1000):
            if not header:  # a stream may not know its columns before its first batch
                header.extend(batch.column_names)
            for row in arrow_rows([batch.select(header)]):
                yield [name_classes(value, features.get(column)) for column, value in zip(header, row, strict=True)]

    return RawTable(spec, header, from_values(spec, (), rows()).rows, "row")


def _choose_split(spec: str, chosen: str | None, splits: Sequence[str]) -> str:
    """Return the split that was named, or else the only one for evaluation, or else the only one."""
    if chosen is not None:
        if chosen not in splits:
            raise AlteronError(f"{spec}: {unknown('split', chosen, splits)}")
        return chosen
    likely = [split for split in splits if split.startswith(EVALUATION)] or splits
    if len(likely) > 1:
        raise AlteronError(f"{spec}: has the splits {listing(splits)}. Name one, as in {spec}:{likely[0]}.")
    say(f"{spec}: reading the split {likely[0]!r}.")
    return likely[0]
