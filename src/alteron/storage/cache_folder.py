"""Where every cache lies."""

import os
from pathlib import Path

from platformdirs import user_cache_path

FOLDER_VARIABLE = "ALTERON_CACHE_DIR"


def cache_folder() -> Path:
    """Return the root of all caches: $ALTERON_CACHE_DIR, or else the user's cache folder. It need not exist yet."""
    return Path(os.environ.get(FOLDER_VARIABLE) or user_cache_path("alteron")).expanduser()
