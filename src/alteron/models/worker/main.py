"""The script that a model's interpreter runs. It makes `alteron` importable there without its dependencies."""

import os
import sys

if __name__ == "__main__":
    if sys.version_info < (3, 9):  # noqa: UP036
        sys.exit("A model needs Python 3.9 or later.")
    # From here on, what a model prints goes to standard error, and it has no input to wait for.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    from importlib.util import module_from_spec, spec_from_file_location
    from pathlib import Path

    here = Path(__file__).resolve().parent
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != here]
    package = spec_from_file_location("alteron", here.parent.parent / "__init__.py")
    assert package
    assert package.loader
    sys.modules["alteron"] = module_from_spec(package)
    package.loader.exec_module(sys.modules["alteron"])

    from alteron.models.worker.server import WorkerLoop

    WorkerLoop(requests, replies).serve(sys.argv[1:])
