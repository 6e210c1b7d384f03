"""Reading back what the fingerprint stage told a later stage."""

import json

from alteron.run import layout


def read_stamp(stage: str) -> str | None:
    """Return the stamp that the fingerprint stage gave this stage in .fingerprints/, or None if it gave none."""
    stamp: str | None = json.loads((layout.FINGERPRINTS / f"{stage}.json").read_bytes()).get("stamp")
    return stamp
