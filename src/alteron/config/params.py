"""params.yaml: which versions the pipeline compares, and on which data."""

from difflib import get_close_matches
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, Field

from alteron.config.schema import Name, Section, Task, load_yaml, parse
from alteron.errors import AlteronError, unknown

PARAMS_FILE = Path("params.yaml")
DEFAULT_SEED = 42

Column = Annotated[str, BeforeValidator(lambda value: str(value) if type(value) is int else value)]


class CorpusParams(Section):
    """Everything that decides a corpus, the source files aside."""

    task: Task
    mr_ids: Annotated[tuple[str, ...], Field(min_length=1)] = ("default",)
    seed: int = DEFAULT_SEED
    text_columns: tuple[Column, ...] = ()
    label_column: Column | None = None


class Params(Section):
    baseline: Name
    candidate: Name
    corpus: CorpusParams


def read_params(path: Path = PARAMS_FILE) -> Params:
    """Read our keys. Other top-level keys are left alone: they belong to the project's own stages."""
    data = load_yaml(path)
    if isinstance(data, dict):
        others = [str(key) for key in data if key not in Params.model_fields]
        for key in Params.model_fields:
            if key not in data and (typos := get_close_matches(key, others, n=1)):
                raise AlteronError(f"{path}: {unknown('key', typos[0], Params.model_fields)}")
        data = {key: value for key, value in data.items() if key in Params.model_fields}
    return parse(Params, data, path)
