"""Where every cache lies."""

import os
from pathlib import Path

from platformdirs import user_cache_path

FOLDER_VARIABLE = "ALTERON_CACHE_DIR"


def cache_folder() -> Path:
    return Path(os.environ.get(FOLDER_VARIABLE) or user_cache_path("alteron")).expanduser()
