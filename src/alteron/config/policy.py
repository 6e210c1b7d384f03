"""alteron.yaml, and the policy that it and the flags resolve to."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, field_validator

from alteron.config.schema import Count, Name, Section, Severity, Share, parse, read_yaml
from alteron.errors import AlteronError, unknown

CONFIG_FILE = Path("alteron.yaml")
DEFAULT_PROFILE = "pr-fast"
BASELINE_FOLDER = "baseline"  # lies beside the profiles' folders in snapshots/<version>/


class RelationSettings(Section):
    severity: Severity | None = None
    tolerance: Share | None = None


class Settings(Section):
    """What can be set for all profiles, and again for one."""

    regression_threshold: Share = 0.05
    relations: Mapping[str, RelationSettings] = {}


class Profile(Settings):
    sample_size: Count | None = None
    """Sources a relation; None takes them all."""
    mr_ids: Annotated[tuple[str, ...], Field(min_length=1)] | None = None


class Config(Settings):
    profiles: Mapping[Name, Profile] = {}

    @field_validator("profiles")
    @classmethod
    def _no_reserved_name(cls, profiles: Mapping[str, Profile]) -> Mapping[str, Profile]:
        if BASELINE_FOLDER in map(str.casefold, profiles):
            raise ValueError(f"{BASELINE_FOLDER!r} names the baseline's snapshot. Call the profile something else.")
        return profiles


class Policy(Profile):
    """Everything that decides a verdict, for one run."""

    profile: str

    def for_relation(self, mr_id: str) -> RelationSettings:
        return self.relations.get(mr_id, RelationSettings())


BUILT_IN_PROFILES = {"pr-fast": Profile(sample_size=100), "release-full": Profile()}


def read_config(path: Path | None = None) -> Config:
    """Read `path`. Without one, read alteron.yaml in the working directory if it is there."""
    if path is None and not CONFIG_FILE.exists():
        return Config()
    return read_yaml(Config, path or CONFIG_FILE)


def check_relation_names(config: Config, ids: Collection[str], sets: Collection[str], origin: Path) -> None:
    """Check every profile, not just the one in use, so that a typo does not wait for release day."""
    places: dict[str, Settings] = {"": config} | {f"profiles.{name}.": p for name, p in config.profiles.items()}
    for place, settings in places.items():
        selected = settings.mr_ids or () if isinstance(settings, Profile) else ()
        for key, names, valid in ("relations", settings.relations, [*ids]), ("mr_ids", selected, [*ids, *sets]):
            for name in (name for name in names if name not in valid):
                raise AlteronError(f"{origin}: {place}{key}: {unknown('relation', name, valid)}")


def resolve_policy(config: Config, profile: str, regression_threshold: float | None = None) -> Policy:
    """The flag beats the profile, which beats the global setting, which beats the built-in one."""
    if profile not in (names := {*BUILT_IN_PROFILES, *config.profiles}):
        raise AlteronError(unknown("profile", profile, names))
    flags = {} if regression_threshold is None else {"regression_threshold": regression_threshold}
    merged: dict[str, Any] = {"profile": profile}
    for layer in (
        BUILT_IN_PROFILES.get(profile, Profile()),
        config,
        config.profiles.get(profile, Profile()),
        parse(Settings, flags, "command line"),
    ):
        merged = _merge(merged, layer.model_dump(exclude_unset=True, exclude={"profiles"}))
    return Policy.model_validate(merged)


def _merge(below: dict[str, Any], above: dict[str, Any]) -> dict[str, Any]:
    return below | {
        key: _merge(below[key], value) if isinstance(value, dict) and isinstance(below.get(key), dict) else value
        for key, value in above.items()
    }
