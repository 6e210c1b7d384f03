"""Turning the working directory into a pipeline."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from alteron.config.json_schema import SCHEMA_FILE, config_schema
from alteron.config.params import PARAMS_FILE, CorpusParams, Params, yaml_scalar
from alteron.config.policy import BASELINE_FOLDER, BUILT_IN_PROFILES, CONFIG_FILE, DEFAULT_PROFILE, read_config
from alteron.console import say
from alteron.errors import AlteronError, listing
from alteron.pipeline.init.data import place_data, require_no_strays
from alteron.pipeline.init.merge import read_mapping, with_ignore_rules, with_keys, with_pipeline
from alteron.pipeline.init.models import Version, name_versions, place_model, require_changes_seen
from alteron.pipeline.init.plan import Plan, files_in
from alteron.pipeline.init.repository import Repository, ignored_by_git, in_git, track_with_dvc
from alteron.pipeline.init.workflow import Host, add_ci, detect_host
from alteron.pipeline.templates import template
from alteron.pipeline.tracked import overlap
from alteron.relations.parsing import parser_is_installed
from alteron.relations.registry import PROJECT_FOLDER, read_registry
from alteron.report.files import IN_GIT
from alteron.run import layout
from alteron.run.policy import load_policy

_LARGE = 5 * 2**20  # bytes; a model or a data set of this size goes to DVC, not git


def init(
    data: Sequence[Path | str],
    params: CorpusParams,
    baseline: str,
    candidate: str,
    host: Host | None = None,
    source: str | None = None,
) -> None:
    """Turn the working directory into a pipeline that gates `candidate` against `baseline` on this data.

    The two are MODEL arguments. Every conflict is an error before any file changes, and a second run changes nothing.
    `host` is the CI to write for, detected if None, and `source` the URL from which that installs Alteron.
    """
    repository, plan = Repository.discover(), Plan()
    has_pipeline = "alteron.stages" in json.dumps(read_mapping(layout.PIPELINE).get("stages"), default=str)
    policy = load_policy(DEFAULT_PROFILE)
    read_registry().select(params.mr_ids, params.task, params.language)
    old, new = name_versions(baseline, candidate, repository)
    require_changes_seen(new, repository)
    sources = place_data(data, params, policy.slice_columns, plan)
    place_model(old, plan)
    place_model(new, plan)

    profiles = _add_policy(plan)
    profile = DEFAULT_PROFILE if DEFAULT_PROFILE in profiles else profiles[0]
    _add_pipeline(plan, old, new, params, profiles)
    if not (has_pipeline and Path(SCHEMA_FILE).exists()):  # once the pipeline is there, it is the project's to edit
        plan.create(Path(SCHEMA_FILE), config_schema().encode())
    add_ci(plan, repository, host or detect_host(repository), source, [old, new], profile, has_pipeline)
    if not has_pipeline:
        require_no_strays(sources)
        _require_free(_outputs([old.name, new.name], profiles), repository)
    for path in plan.files:
        if repository.in_dvc(path):
            raise AlteronError(f"{path}: DVC tracks a folder above it. Run `alteron init` in a folder of its own.")

    repository.set_up()
    plan.write()
    large = [path for path in dict.fromkeys([old.folder, new.folder, *sources]) if _belongs_in_dvc(path, repository)]
    if large:
        track_with_dvc(large)
        plan.notes.append(f"DVC tracks {listing(map(str, large))}. For CI, run `dvc remote add -d` and `dvc push`.")
    kept_by_git = [path for path in plan.files if not any(overlap(path, tracked) for tracked in large)]
    if ignored := ignored_by_git(kept_by_git):
        plan.notes.append(f"git ignores {listing(map(str, ignored), most=4)}, which CI needs. Add with `git add -f`.")
    _print_outcome(plan, [old.folder, new.folder, *sources], profile)


def _add_policy(plan: Plan) -> list[str]:
    """Plan alteron.yaml, or add profiles to one that has none, and return the names of those that get a gate."""
    ours = template("policy.yaml")
    if profiles := list(read_config().profiles):
        return profiles
    only_profiles = ours.rpartition("\n\n")[2]
    plan.extend(CONFIG_FILE, with_keys(CONFIG_FILE, only_profiles if CONFIG_FILE.exists() else ours))
    return list(BUILT_IN_PROFILES)


def _add_pipeline(plan: Plan, old: Version, new: Version, params: CorpusParams, profiles: Sequence[str]) -> None:
    """Plan params.yaml, dvc.yaml, mrs/ and the ignore files. Fail if the project uses one of our variables' names."""
    for origin, name in _variables():
        if name == "profiles" or (name in Params.model_fields and origin != PARAMS_FILE):
            raise AlteronError(
                f"{origin}: it defines {name!r}, a variable that Alteron's stages need. "
                "Rename it, or run `alteron init` in a folder of its own."
            )
    plan.extend(PARAMS_FILE, with_keys(PARAMS_FILE, _params_text(old.name, new.name, params)))
    plan.extend(layout.PIPELINE, with_pipeline(layout.PIPELINE, template("pipeline.yaml")))
    if not (PROJECT_FOLDER.is_dir() and files_in(PROJECT_FOLDER)):
        plan.create(PROJECT_FOLDER / "registry.yaml", template("registry.yaml").encode())

    # Written up front, because a failing stage rolls back the rules that DVC adds itself.
    rules = [f"/{path.as_posix()}" for path in _outputs(["*"], profiles) if path.parent != layout.REPORTS]
    for reports in (layout.reports(profile).as_posix() for profile in profiles):
        rules += [f"/{reports}/*", *(f"!/{reports}/{name}" for name in IN_GIT)]
    for path, lines in {Path(".gitignore"): ["__pycache__/", *rules], Path(".dvcignore"): ["__pycache__"]}.items():
        plan.extend(path, with_ignore_rules(path, lines))


def _variables() -> Iterator[tuple[Path, object]]:
    """Yield the file and the name of each variable that the project's dvc.yaml can use as ${name}."""
    yield from ((PARAMS_FILE, name) for name in read_mapping(PARAMS_FILE))
    for item in read_mapping(layout.PIPELINE).get("vars") or ():
        file, _, keys = str(item).partition(":")
        if isinstance(item, dict):
            yield from ((layout.PIPELINE, name) for name in item)
        elif Path(file).suffix in (".yaml", ".yml", ".json") and Path(file) != CONFIG_FILE:
            yield from ((Path(file), name) for name in (keys.split(",") if keys else read_mapping(Path(file))))


def _params_text(baseline: str, candidate: str, corpus: CorpusParams) -> str:
    """Return the params.yaml of a new project."""

    def written(value: object) -> str:
        return value if isinstance(value, str) and value == corpus.task else json.dumps(value, ensure_ascii=False)

    settings = corpus.model_dump(mode="json", exclude_defaults=True)
    settings = {"task": corpus.task, "mr_ids": list(corpus.mr_ids), "seed": corpus.seed} | settings
    return (
        f"# Each version is a folder in models/.\nbaseline: &baseline {yaml_scalar(baseline)}\n"
        f"candidate: {yaml_scalar(candidate)}\n"
        "# This follows the baseline. Name a version instead to pin it, and slow drift from it will block.\n"
        f"reference: *baseline\n\n# Made from everything in {layout.SOURCES.as_posix()}.\n"
        "corpus:\n"
    ) + "".join(f"  {key}: {written(value)}\n" for key, value in settings.items())


def _outputs(versions: Sequence[str], profiles: Sequence[str]) -> list[Path]:
    """Return the folders that the pipeline's stages write."""
    snapshots = [layout.snapshot(version, name) for version in versions for name in (BASELINE_FOLDER, *profiles)]
    searches = [layout.search(version, name) for version in versions for name in profiles]
    return [layout.FINGERPRINTS, layout.CORPUS, *snapshots, *searches, *map(layout.reports, profiles)]


def _require_free(outputs: Sequence[Path], repository: Repository) -> None:
    """Fail if one of the outputs is in use, or lies in a folder that one of the project's stages depends on.

    DVC deletes a stage's outputs before it runs the stage, and refuses a cycle.
    """
    for path in outputs:
        if path.exists() or repository.in_dvc(path):
            raise AlteronError(
                f"{path}: the pipeline writes here, but the project uses this place already. "
                "Move that away, or run `alteron init` in a folder of its own."
            )
    for folder, stage in repository.dependencies.items():
        if inside := [path for path in outputs if path.is_relative_to(folder)]:
            raise AlteronError(
                f"The stage {stage!r} depends on all of {folder}, so it would wait for the gate's {inside[0]}. "
                "List only what it reads in its `deps`, or run `alteron init` in a folder of its own."
            )


def _belongs_in_dvc(path: Path, repository: Repository) -> bool:
    """Tell whether a model or a data set is large, is tracked by neither git nor DVC, and can be added to DVC."""
    if not path.exists() or path.is_symlink() or repository.in_dvc(path) or in_git(path):
        return False
    size = sum(file.stat().st_size for file in (files_in(path) if path.is_dir() else [path]))
    return size >= _LARGE and not ignored_by_git([path.with_name(f"{path.name}.dvc")])  # DVC would refuse that


def _print_outcome(plan: Plan, folders: Sequence[Path], profile: str) -> None:
    """Print what was written, naming each of `folders` once for all its files, then the notes and the next steps."""
    written = dict.fromkeys(next((top for top in folders if path.is_relative_to(top)), path) for path in plan.files)
    say(f"Wrote {listing(map(str, written), most=20)}." if written else "The pipeline is here already.")
    if written:
        for note in plan.notes:
            say(note, "yellow")
    setup = [] if parser_is_installed() else ["alteron setup"]
    commands = [*setup, f"dvc repro gate@{profile}", "git status   # commit what it lists"]
    say("\n  ".join(["Next, with this environment activated:", *commands]))
