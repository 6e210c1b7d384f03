"""When a model's answers may be reused in another run, and all that they are then taken to depend on."""

import os
import sys
from collections.abc import Collection
from pathlib import Path

from alteron.models.identity import library_versions, module_hash, plain_torch
from alteron.models.keys import VARIABLE
from alteron.models.spec import ModelSpec, is_spacy_folder
from alteron.storage.hashing import hash_path, hash_value


def cache_key(spec: ModelSpec, fingerprint: str, labels: Collection[str], device: str) -> str | None:
    """None for a model that is not cached. Call this where the loader's modules can be imported."""
    options = spec.options
    if spec.live is not None or options.predictions:
        return None
    # A pickle names classes whose code lies anywhere.
    pickled = options.file and (options.trusted_types or not options.file.lower().endswith((".onnx", ".skops")))
    own_code = bool(spec.loader or pickled)
    if (own_code or options.endpoint or options.llm) and not (options.depends_on or options.revision):
        return None
    text = options.model_dump_json()
    return hash_value(
        {
            "model": fingerprint,
            "alteron": hash_path(Path(__file__).parent),
            "libraries": library_versions(),
            "installed": _installed() if own_code or (spec.folder and is_spacy_folder(spec.folder)) else None,
            "device": device,
            "plain_torch": plain_torch(),
            "told": [spec.version, spec.folder and spec.folder.resolve().name] if spec.loader else None,
            "module": module_hash(spec),
            "variables": {name: os.environ.get(name) for name in VARIABLE.findall(text)},
            "prompted_labels": sorted(labels) if options.llm else None,
        }
    )


def _installed() -> list[str]:
    """Every package with its version, since the user's code may call any of them."""
    # Some libraries put their own bundled packages on the path, so those would come and go with what is imported.
    folders = [folder for folder in map(Path, sys.path) if "site-packages" not in folder.parent.parts]
    return sorted({path.name for folder in folders for path in folder.glob("*.dist-info")})
