"""When a model's answers may be reused in another run, and all that they are then taken to depend on."""

import os
from collections.abc import Collection

from alteron.models.backends.recipe import plain_torch
from alteron.models.identity import is_undeclared
from alteron.models.spec import ModelSpec
from alteron.net.keys import VARIABLE
from alteron.storage.code import hash_code
from alteron.storage.hashing import hash_value


def cache_key(
    spec: ModelSpec, fingerprint: str, labels: Collection[str], device: str, packages: str | None
) -> str | None:
    """Hash all that a model's answers are known to depend on before it runs. None if they may not be cached.

    That is so for a live object, a file of answers, and an undeclared model. `Memory` adds the files that the model is
    seen to read.
    """
    options = spec.options
    if spec.live is not None or options.predictions or is_undeclared(spec):
        return None
    folder_name = spec.folder.resolve().name if spec.folder else None
    return hash_value(
        {
            "model": fingerprint,
            "task": [spec.task.shape, spec.task.for_pairs().fields],
            "alteron": hash_code("alteron.models"),
            "environment": packages,
            "device": device,
            "plain_torch": plain_torch(),
            "told": [spec.version, folder_name] if spec.loader else None,
            "variables": {name: os.environ.get(name) for name in VARIABLE.findall(options.model_dump_json())},
            "prompted_labels": sorted(labels) if options.llm else None,
        }
    )
