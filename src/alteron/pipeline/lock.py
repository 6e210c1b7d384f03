"""alteron.lock: what the pipeline's results were made from, where dvc.lock cannot be relied on to say."""

from typing import Self

from pydantic import BaseModel, ConfigDict, ValidationError

from alteron.config.params import Params
from alteron.config.policy import read_config
from alteron.errors import AlteronError
from alteron.relations.registry import PROJECT_FOLDER
from alteron.run import layout
from alteron.storage.folders import replace_file
from alteron.storage.hashing import hash_path, hash_value


class PipelineLock(BaseModel):
    """The content of alteron.lock: which inputs gave the corpus, and which files the candidate read.

    It only saves work: `gate` reaches the same verdict, or none, if this is lost or out of date.
    """

    model_config = ConfigDict(frozen=True)

    corpus_inputs: str | None = None
    """What `hash_corpus_inputs` gave when the corpus was last made."""
    corpus_sha256: str | None = None
    """The hash of the corpus that those inputs give."""
    candidate_reads: dict[str, str] = {}
    """The state of each file that the candidate read when it last ran, besides those in its fingerprint."""
    candidate_stamp: str | None = None
    """What stood for those files in the candidate's fingerprint when it last ran."""

    @classmethod
    def read(cls) -> Self:
        """Return the project's lock, or an empty one if there is no file. Fail if the file is damaged."""
        try:
            return cls.model_validate_json(layout.LOCK.read_bytes())
        except FileNotFoundError:
            return cls()
        except ValidationError as error:
            raise AlteronError(f"{layout.LOCK}: the file is damaged. Delete it, and run again.") from error

    @classmethod
    def update(cls, **changes: object) -> None:
        """Write alteron.lock with these fields changed and the others as they were."""
        replace_file(layout.LOCK, cls.read().model_copy(update=changes).model_dump_json(indent=2).encode() + b"\n")


def hash_corpus_inputs(params: Params) -> str:
    """Hash the project's own inputs to its corpus: data/sources, mrs/, the corpus's params and the slice columns."""
    folders = [hash_path(folder) if folder.exists() else None for folder in (layout.SOURCES, PROJECT_FOLDER)]
    return hash_value(
        [folders, params.corpus.model_dump(mode="json", exclude_defaults=True), read_config().slice_columns]
    )
