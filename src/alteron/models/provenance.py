"""What a model's answers rested on, besides the files in its fingerprint."""

from pydantic import BaseModel, ConfigDict


class Provenance(BaseModel):
    """Kept with a snapshot, so that a later run can tell without the model whether the answers still hold."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    commit: str | None = None
    """For a model from the hub."""
    folder: dict[str, str] | None = None
    """The state of each file in its own folder."""
    environment: str | None = None
    """The hash of the packages that the model ran with."""
    reads: dict[str, str] = {}
    """The state of each other file that it read or looked for."""
    left_as: str | None = None
    """Its fingerprint after the run, if it wrote into its own files."""
