"""alteron.yaml, and the policy that it and the flags resolve to."""

from collections.abc import Collection, Mapping
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, field_validator, model_validator

from alteron.config.schema import Count, Name, NotABool, Section, Severity, Share, Text, parse, read_yaml
from alteron.errors import AlteronError, unknown

CONFIG_FILE = Path("alteron.yaml")
DEFAULT_PROFILE = "pr-fast"
BASELINE_FOLDER = "baseline"  # lies beside the profiles' folders in snapshots/<version>/
BUILT_IN_SLICES = ("label", "length", "dataset")
MIN_MATCHED = 30


class RelationSettings(Section):
    severity: Severity | None = None
    tolerance: Share | None = None


class AccuracyGuard(Section):
    threshold: Share = 0.02
    severity: Severity = "hard-fail"


class ClassRecallGuard(Section):
    threshold: Share = 0.5
    """A share of the class's earlier recall."""
    severity: Severity = "hard-fail"


class NegativeFlipGuard(Section):
    threshold: Share = 0.05
    severity: Severity = "soft-warning"


class Guards(Section):
    accuracy: AccuracyGuard = AccuracyGuard()
    class_recall: ClassRecallGuard = ClassRecallGuard()
    negative_flips: NegativeFlipGuard = NegativeFlipGuard()


class SliceSettings(Section):
    threshold: Share | None = None
    """None keeps the threshold of what is being sliced."""
    severity: Severity = "soft-warning"


class IntendedChange(Section):
    relation: str | None = None
    label: Text | None = None
    max_drop: Annotated[float, Field(gt=0, le=1), NotABool]
    reason: Annotated[str, Field(pattern=r"\S")]
    candidate: Text | None = None
    until: date | None = None

    @model_validator(mode="after")
    def _has_a_subject_and_an_end(self) -> Self:
        if (self.relation is None) == (self.label is None):
            raise ValueError("name either a `relation` or a class's `label`.")
        if self.candidate is None and self.until is None:
            raise ValueError("say when it ends, with a `candidate` version or an `until` date.")
        return self

    def expired(self, today: date) -> bool:
        return self.until is not None and today > self.until

    def in_force(self, candidate: str, today: date) -> bool:
        return self.candidate in (None, candidate) and not self.expired(today)


class Settings(Section):
    """What can be set for all profiles, and again for one."""

    regression_threshold: Share = 0.05
    require_evidence: bool = True
    relations: Mapping[str, RelationSettings] = {}
    guards: Guards = Guards()


class Profile(Settings):
    looks: tuple[Count, ...] = ()
    """Numbers of matched sources at which a relation may stop."""
    sample_size: Count | None = None
    mr_ids: Annotated[tuple[str, ...], Field(min_length=1)] | None = None

    @field_validator("looks")
    @classmethod
    def _rising(cls, looks: tuple[int, ...]) -> tuple[int, ...]:
        if list(looks) != sorted(set(looks)) or min(looks, default=MIN_MATCHED) < MIN_MATCHED:
            raise ValueError(f"give rising numbers from {MIN_MATCHED} up, such as [100, 200, 400, 800].")
        return looks


class _ProjectSettings(Section):
    """What holds for every profile alike."""

    slices: Mapping[Text, SliceSettings] = {}
    intended_changes: tuple[IntendedChange, ...] = ()

    @property
    def slice_columns(self) -> tuple[str, ...]:
        return tuple(sorted(name for name in self.slices if name not in BUILT_IN_SLICES))


class Config(Settings, _ProjectSettings):
    profiles: Mapping[Name, Profile] = {}

    @field_validator("profiles")
    @classmethod
    def _no_reserved_name(cls, profiles: Mapping[str, Profile]) -> Mapping[str, Profile]:
        if BASELINE_FOLDER in map(str.casefold, profiles):
            raise ValueError(f"{BASELINE_FOLDER!r} names the baseline's snapshot. Call the profile something else.")
        return profiles


class Policy(Profile, _ProjectSettings):
    """Everything that decides a verdict, for one run."""

    profile: str

    def for_relation(self, mr_id: str) -> RelationSettings:
        return self.relations.get(mr_id, RelationSettings())


BUILT_IN_PROFILES = {"pr-fast": Profile(looks=(100, 200, 400, 800)), "release-full": Profile()}


def read_config(path: Path | None = None) -> Config:
    """Read `path`. Without one, read alteron.yaml in the working directory if it is there."""
    if path is None and not CONFIG_FILE.exists():
        return Config()
    return read_yaml(Config, path or CONFIG_FILE)


def check_relation_names(config: Config, ids: Collection[str], sets: Collection[str], origin: Path) -> None:
    """Check every profile, not just the one in use, so that a typo does not wait for release day."""

    def check(place: str, names: Collection[str], valid: Collection[str]) -> None:
        for name in names:
            if name not in valid:
                raise AlteronError(f"{origin}: {place}: {unknown('relation', name, valid)}")

    check("relations", config.relations, ids)
    check("intended_changes", [change.relation for change in config.intended_changes if change.relation], ids)
    for name, profile in config.profiles.items():
        check(f"profiles.{name}.relations", profile.relations, ids)
        check(f"profiles.{name}.mr_ids", profile.mr_ids or (), [*ids, *sets])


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
