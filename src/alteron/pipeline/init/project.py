"""Turning the working directory into a pipeline."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import yaml

from alteron.config.json_schema import SCHEMA_FILE, config_schema
from alteron.config.params import PARAMS_FILE, CorpusParams, Params, yaml_scalar
from alteron.config.policy import BASELINE_FOLDER, BUILT_IN_PROFILES, CONFIG_FILE, DEFAULT_PROFILE, read_config
from alteron.console import say
from alteron.errors import AlteronError, listing
from alteron.pipeline.init.data import place_data, require_no_strays
from alteron.pipeline.init.merge import read_mapping, with_ignore_rules, with_keys, with_pipeline
from alteron.pipeline.init.models import Version, name_versions, place_model, require_changes_seen
from alteron.pipeline.init.plan import Plan, current_content, files_in
from alteron.pipeline.init.repository import Repository, belongs_in_dvc, ignored_by_git, in_git, track_with_dvc
from alteron.pipeline.init.workflow import Host, add_ci, detect_host
from alteron.pipeline.templates import template
from alteron.pipeline.tracked import overlap
from alteron.relations.language_check import check_language
from alteron.relations.parsing import parser_is_installed
from alteron.relations.registry import PROJECT_FOLDER, read_registry
from alteron.report.files import IN_GIT
from alteron.run import layout
from alteron.run.policy import load_policy
from alteron.sources.pool import read_sources
from alteron.storage.folders import replace_file


def init(
    data: Sequence[Path | str],
    params: CorpusParams,
    baseline: str,
    candidate: str,
    host: Host | None = None,
    source: str | None = None,
    unlabelled: Sequence[Path | str] = (),
) -> None:
    """Turn the working directory into a pipeline that gates `candidate` against `baseline` on this data.

    The two are MODEL arguments. Every conflict is an error before any file changes, and a second run changes nothing.
    `host` is the CI to write for, detected if None, and `source` the URL from which that installs Alteron.
    """
    with _versions_defined(baseline, candidate):
        repository, plan = Repository.discover(), Plan()
    has_pipeline = "alteron.stages" in json.dumps(read_mapping(layout.PIPELINE).get("stages"), default=str)
    policy = load_policy(DEFAULT_PROFILE)
    read_registry().select(params.mr_ids, params.task, params.language)
    old, new = name_versions(baseline, candidate, repository)
    require_changes_seen(new, repository)
    # As the corpus stage will, so bad data fails here.
    check_language(read_sources(data, params, policy.slice_columns, unlabelled).sources, params)
    sources = place_data([*data, *unlabelled], plan)
    params = params.model_copy(update={"unlabelled": tuple(sources[len(data) :])})
    traffic = sources if params.no_labels else params.unlabelled
    _require_out_of_git(traffic)
    place_model(old, plan)
    place_model(new, plan)

    profiles = _add_policy(plan)
    profile = DEFAULT_PROFILE if DEFAULT_PROFILE in profiles else profiles[0]
    _add_pipeline(plan, old, new, params, profiles)
    trained = [out for out in repository.outputs if overlap(out, new.folder)]
    _add_ignore_rules(plan, profiles, [*trained, *traffic])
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
    large = [
        path
        for path in dict.fromkeys([old.folder, new.folder, *sources])
        if belongs_in_dvc(path, repository, path in traffic)
    ]
    if large:
        track_with_dvc(large)
        plan.notes.append(f"DVC tracks {listing(map(str, large))}. For CI, run `dvc remote add -d` and `dvc push`.")
    kept_by_git = [path for path in plan.files if not any(overlap(path, tracked) for tracked in large)]
    if ignored := ignored_by_git(kept_by_git):
        plan.notes.append(f"git ignores {listing(map(str, ignored), most=4)}, which CI needs. Add with `git add -f`.")
    _print_outcome(plan, [old.folder, new.folder, *sources], profile)


@contextmanager
def _versions_defined(baseline: str, candidate: str) -> Iterator[None]:
    """Lend params.yaml the versions that the project's own stages use already, without which DVC cannot read those."""
    stages = current_content(layout.PIPELINE)
    names = {"baseline": Path(baseline).name, "candidate": Path(candidate).name}
    wanted = {key: name for key, name in names.items() if f"${{{key}}}".encode() in stages}
    defined = {name for _, name in _variables()} if wanted else set()
    if not (lacking := {key: name for key, name in wanted.items() if key not in defined}):
        yield
        return
    original = PARAMS_FILE.read_bytes() if PARAMS_FILE.exists() else None
    replace_file(PARAMS_FILE, with_keys(PARAMS_FILE, yaml.safe_dump(lacking)))
    try:
        yield
    finally:
        if original is None:
            PARAMS_FILE.unlink()
        else:
            replace_file(PARAMS_FILE, original)


def _require_out_of_git(traffic: Sequence[Path]) -> None:
    if path := next(filter(in_git, traffic), None):
        raise AlteronError(f"{path}: git tracks this traffic, which is for DVC to keep. Run: git rm --cached {path}")


def _add_policy(plan: Plan) -> list[str]:
    """Plan alteron.yaml, or add profiles to one that has none, and return the names of those that get a gate."""
    ours = template("policy.yaml")
    if profiles := list(read_config().profiles):
        return profiles
    only_profiles = ours.rpartition("\n\n")[2]
    plan.extend(CONFIG_FILE, with_keys(CONFIG_FILE, only_profiles if CONFIG_FILE.exists() else ours))
    return [DEFAULT_PROFILE]


def _add_pipeline(plan: Plan, old: Version, new: Version, params: CorpusParams, profiles: Sequence[str]) -> None:
    """Plan params.yaml, dvc.yaml and mrs/. Fail if the project uses one of our variables' names."""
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


def _add_ignore_rules(plan: Plan, profiles: Sequence[str], others: Sequence[Path]) -> None:
    """Plan to keep the pipeline's outputs, and these other paths, out of git.

    That is done up front, because a failing stage, such as a gate that blocks, rolls back the rules that DVC adds.
    """
    profiles = list(dict.fromkeys([*profiles, *BUILT_IN_PROFILES]))
    rules = [f"/{path.as_posix()}" for path in _outputs(["*"], profiles) if path.parent != layout.REPORTS]
    rules += ["/" + re.sub(r"([][*?\\])", r"\\\1", path.as_posix()) for path in others]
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
    if "language" in corpus.model_fields_set:  # even English, which is then not doubted
        settings["language"] = corpus.language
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
