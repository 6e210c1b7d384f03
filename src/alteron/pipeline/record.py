"""accepted.json: the accepted baseline, with the policy and data under which it was accepted. It is kept in git."""

from collections.abc import Mapping

from pydantic import BaseModel, ConfigDict

from alteron.run import layout
from alteron.storage.folders import Document, drafting
from alteron.storage.hashing import hash_value


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class AcceptedVersion(_Part):
    fingerprint: str
    folder: dict[str, str] | None
    """The state of each file in its own folder. Code outside that may change, as long as the answers stay."""
    reads: dict[str, str]
    noise: float | None
    """For a model that did not repeat itself, the share of outcomes that a second run changed."""
    snapshot: str
    """The hash of the tables that the answers were taken from."""
    answers: dict[str, str]
    """The score and the label of a sample of its inputs, by a hash of each."""


class AcceptedGate(_Part):
    """All that decides how hard the gate is to pass."""

    config: dict[str, object]
    """alteron.yaml, as far as it was written."""
    sets: dict[str, list[str]]
    corpus: dict[str, object]
    """Its settings, and each relation's."""
    n_rows: int
    rows_sha256: str
    rows: list[str]
    """The hashes of a sample of the labelled rows."""
    must_pass: list[str]


class Acceptance(Document):
    file_name = layout.ACCEPTED.name
    remedy = "Restore it from git."

    baseline: str
    reference: str
    stamp: str
    """Changes whenever this is written. It stands for the file in the diff stage's fingerprint."""
    gate: AcceptedGate
    versions: Mapping[str, AcceptedVersion]

    @property
    def sha256(self) -> str:
        return hash_value(self.model_dump(mode="json"))

    def save(self) -> None:
        with drafting(layout.ACCEPTED) as draft:
            self.write(draft.parent)


def read_acceptance() -> Acceptance | None:
    return Acceptance.read(layout.ACCEPTED.parent) if layout.ACCEPTED.exists() else None
