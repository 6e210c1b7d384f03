"""The paths whose change must run the gate of a classifier in a subfolder.

`alteron init` writes them into the CI file, as ALTERON_PATHS. Run as a module after a pass, this fails if that list
lacks a path. A change that adds a dependency runs the gate, so it cannot pass until the list has caught up.
"""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from alteron.config.params import PARAMS_FILE, read_params
from alteron.errors import AlteronError, listing
from alteron.models.identity import named_files
from alteron.models.spec import ModelSpec
from alteron.pipeline.init.merge import read_mapping
from alteron.pipeline.init.repository import Repository, in_git, links_in_git
from alteron.pipeline.lock import PipelineLock
from alteron.pipeline.tracked import overlap
from alteron.run.exits import errors_exit_2
from alteron.run.versions import candidate_model, other_models

# A package or another requirements file that may lie elsewhere in the repository.
_LOCAL_REQUIREMENT = re.compile(rb"(?m)^[^#\n]*\.\.|^\s*(?:-r|-c|--requirement|--constraint)")


def watched_paths(repository: Repository, models: Sequence[ModelSpec], others: Iterable[Path]) -> list[str]:
    """Return the files and folders that can alter the verdict, from the repository's root. ["."] means all of it.

    They are the working directory, `others`, DVC's settings, the models' files, and what DVC makes any of them from.
    """
    root = repository.root.resolve()
    dvc_root = repository.dvc_root or Path()
    found = [Path(), *others, dvc_root / ".dvc" / "config", dvc_root / ".dvcignore", *links_in_git()]
    for spec in models:
        found += filter(None, [spec.folder, *named_files(spec), spec.loader_file and spec.loader_file.parent])
    requirements = [spec.root / spec.options.requirements for spec in models if spec.options.requirements]
    for file in Path("requirements.txt"), *requirements:
        if file.is_file() and _LOCAL_REQUIREMENT.search(file.read_bytes()):
            return ["."]

    paths, n_before = _absolute(found), 0
    while len(paths) > n_before:
        n_before = len(paths)
        paths |= _absolute(_upstream(repository, paths))
    inside = {path.relative_to(root) for path in paths if path.is_relative_to(root)}
    return sorted(path.as_posix() for path in inside if not inside.intersection(path.parents))


def _absolute(paths: Iterable[Path]) -> set[Path]:
    """Return each path in full, both as it is written and with its links followed."""
    return {each for path in paths for each in (Path(os.path.normpath(path.absolute())), path.resolve())}


def _upstream(repository: Repository, paths: set[Path]) -> Iterator[Path]:
    """Yield the definition and the dependencies of each stage or .dvc file whose outputs overlap one of the paths."""
    for stage in repository.stages:
        if any(overlap(out, path) for out in stage.outputs for path in paths):
            yield stage.file
            # A script imports the modules beside it.
            yield from (path.parent if path.suffix == ".py" else path for path in stage.dependencies)
            if stage.file.suffix != ".dvc":
                variables = [item for item in read_mapping(stage.file).get("vars") or () if isinstance(item, str)]
                names = ["dvc.lock", PARAMS_FILE.name, *(item.partition(":")[0] for item in variables)]
                yield from (stage.file.parent / name for name in names)


def require_covered(listed: Sequence[str]) -> None:
    """Fail unless the listed paths cover all that the pipeline now depends on, and all that its candidate read."""
    repository, params = Repository.discover(), read_params()
    others = other_models(params)
    models = list(filter(None, [candidate_model(params), others.baseline, *others.siblings]))
    reads = map(Path, PipelineLock.read().candidate_reads)
    files = [path for path in reads if not path.exists() or in_git(path) or repository.in_dvc(path)]
    needed = watched_paths(repository, models, filter(None, [*files, params.corpus.must_pass]))
    if missing := [path for path in needed if not any(Path(path).is_relative_to(line) for line in listed)]:
        raise AlteronError(
            f"The gate depends on {listing(missing, most=50)}, and would be skipped for a change there. "
            "Add each as a line of ALTERON_PATHS in the CI file, or empty that list."
        )


if __name__ == "__main__":
    with errors_exit_2():
        require_covered([line for line in os.environ["ALTERON_PATHS"].splitlines() if line])
