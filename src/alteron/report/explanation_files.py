"""The explain.json and explain.html in a report folder. The gate imports this, so it stays light."""

from collections.abc import Mapping
from pathlib import Path

from pydantic import ConfigDict

from alteron.storage.folders import Document
from alteron.storage.ownership import clear_output, own_document, require_free, set_aside_unhashed
from alteron.storage.staging import claim

EXPLANATION, EXPLANATION_PAGE = "explain.json", "explain.html"


class ExplanationRecord(Document):
    """The content of explain.json: the signature of the explained run, with the findings as further keys."""

    model_config = ConfigDict(extra="allow")

    file_name = EXPLANATION
    remedy = "Run `alteron explain` again."

    signature: dict[str, str]


def clear_explanation(folder: Path, unless_of: Mapping[str, str] | None = None) -> None:
    """Delete the explain.json and explain.html that Alteron wrote here, unless their signature is `unless_of`."""
    record = own_document(folder, ExplanationRecord)
    if record and record.signature != unless_of:
        with claim(folder):
            clear_output(folder, ExplanationRecord, [EXPLANATION_PAGE])


def refuse_foreign_explanation(folder: Path) -> None:
    """Fail if a new explanation would replace a user's file. The caller holds the folder's lock.

    An earlier explanation that records no hashes is first moved into a subfolder.
    """
    set_aside_unhashed(folder, ExplanationRecord, [EXPLANATION_PAGE])
    require_free(folder, ExplanationRecord, [EXPLANATION_PAGE])
