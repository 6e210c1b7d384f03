"""accepted.json: the accepted baseline, with the policy and data under which it was accepted. It is kept in git."""

from collections.abc import Mapping

from pydantic import BaseModel, ConfigDict

from alteron.run import layout
from alteron.storage.folders import Document, drafting
from alteron.storage.hashing import hash_value


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class AcceptedVersion(_Part):
    """The hashes and a sample of the answers of one accepted model, to which a later run of it is held."""

    fingerprint: str
    folder: dict[str, str] | None
    """The state of each file in its own folder. Code outside that may change, as long as the answers stay."""
    reads: dict[str, str]
    """The state of each other file that it read or looked for."""
    noise: float | None
    """For a model that did not repeat itself, the share of outcomes that a second run changed."""
    snapshot: str
    """The hash of the tables that the answers were taken from."""
    answers: dict[str, str]
    """The score and the label of a sample of its inputs, by a hash of each."""


class AcceptedGate(_Part):
    """The policy, corpus settings and data under which a baseline was accepted: all that decides how hard a gate is."""

    config: dict[str, object]
    """alteron.yaml, as far as it was written."""
    sets: dict[str, list[str]]
    """The members of each set of relations that a profile names."""
    corpus: dict[str, object]
    """Its settings, and each relation's."""
    n_rows: int
    rows_sha256: str
    rows: list[str]
    """The hashes of a sample of the labelled rows."""
    must_pass: list[str]
    """The hashes of all the must-pass examples."""


class Acceptance(Document):
    """The content of accepted.json: the baseline and reference that were accepted, their answers, and the gate."""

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
        """Return the hash of the record's content, however its file is laid out."""
        return hash_value(self.model_dump(mode="json"))

    def save(self) -> None:
        """Write the record as the project's accepted.json, replacing any earlier one in a single step."""
        with drafting(layout.ACCEPTED) as draft:
            self.write(draft.parent)


def read_acceptance() -> Acceptance | None:
    """Return the project's accepted.json, or None if there is none yet. Fail if it is damaged."""
    return Acceptance.read(layout.ACCEPTED.parent) if layout.ACCEPTED.exists() else None
