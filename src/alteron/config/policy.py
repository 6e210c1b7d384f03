"""alteron.yaml, and the policy that it and the flags resolve to."""

from collections.abc import Callable, Collection, Mapping
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import BeforeValidator, Field, field_validator, model_validator

from alteron.config.schema import Count, Name, NotABool, Section, Severity, Share, Text, parse, read_yaml
from alteron.errors import AlteronError, unknown
from alteron.task.labels import label_name

T = TypeVar("T")
Examples = Literal["masked", "full", "none"]
Rate = Annotated[float, Field(ge=0, le=1), NotABool]

CONFIG_FILE = Path("alteron.yaml")
DEFAULT_PROFILE = "pr-fast"
BASELINE_FOLDER = "baseline"  # lies beside the profiles' folders in snapshots/<version>/
BUILT_IN_SLICES = ("label", "length", "dataset")
MIN_MATCHED = 30
PROBE, WORD = "probe:", "word:"
"""How the names of the search's findings begin. No relation's id has a colon."""
ASKED_AGAIN = f"{PROBE}asked-again"

# The descriptions are what an editor shows, through the JSON Schema.
_SEVERITY = "hard-fail blocks; soft-warning and fairness-alert only report."


class RelationSettings(Section):
    """One relation's severity and confidence tolerance, as alteron.yaml sets them. None leaves the default."""

    severity: Severity | None = Field(default=None, description=f"Replaces the registry's. {_SEVERITY}")
    tolerance: Share | None = Field(default=None, description="How far confidence may move within a pair.")


class AccuracyGuard(Section):
    """The settings of the check on accuracy: how far it may fall, and whether a larger fall blocks."""

    threshold: Share = Field(default=0.02, description="How far accuracy may fall.")
    severity: Severity = Field(default="hard-fail", description=_SEVERITY)


class ClassGuard(Section):
    """The settings of the check on each class's recall, or on its precision: how much may be lost, and the severity."""

    threshold: Share | None = Field(
        default=None, description="How far it may fall, as a share of what it was. Unset: by 0.10, if F1 falls too."
    )
    classes: Mapping[Text, Share] = Field(default={}, description="Thresholds for single classes, by label.")
    severity: Severity = Field(default="hard-fail", description=_SEVERITY)

    def threshold_for(self, label: str) -> float | None:
        """Return the threshold that is set for a class, or else the one for all, or else None."""
        return by_label(self.classes).get(label, self.threshold)


class SubgroupGuard(Section):
    """The settings of the check on texts that share a word or a trait: what share may be lost, and the severity."""

    threshold: Share = Field(default=0.5, description="How far their accuracy may fall, as a share of what it was.")
    severity: Severity = Field(default="hard-fail", description=_SEVERITY)


class NegativeFlipGuard(Section):
    """The settings of the check on sources that turn from right to wrong: the share allowed, and the severity."""

    threshold: Share = Field(default=0.05, description="The share of sources that may turn from right to wrong.")
    severity: Severity = Field(default="soft-warning", description=_SEVERITY)


class ServingGuard(Section):
    """The settings of the checks on a candidate that has turned random, or whose answers depend on the batch."""

    threshold: Share = Field(default=0.05, description="The share of right answers that a batch may turn wrong.")
    severity: Severity = Field(default="hard-fail", description=_SEVERITY)


class Guards(Section):
    """The settings of the checks on the unchanged sources: accuracy, classes, subgroups, flips and serving."""

    accuracy: AccuracyGuard = Field(default=AccuracyGuard(), description="Catches a fall in accuracy.")
    class_recall: ClassGuard = Field(default=ClassGuard(), description="Catches a class that is missed more often.")
    class_precision: ClassGuard = Field(default=ClassGuard(), description="Catches a class that is given wrongly.")
    subgroups: SubgroupGuard = Field(default=SubgroupGuard(), description="Catches the loss of one kind of text.")
    negative_flips: NegativeFlipGuard = Field(
        default=NegativeFlipGuard(), description="Catches sources that were right and are now wrong."
    )
    serving: ServingGuard = Field(default=ServingGuard(), description="Catches answers that vary from call to call.")


class Floors(Section):
    """The lowest figures with which a candidate may ship, whatever the baseline's are."""

    accuracy: Rate | None = Field(default=None, description="The lowest accuracy.")
    macro_f1: Rate | None = Field(default=None, description="The lowest mean of the classes' F1.")
    precision: Mapping[Text, Rate] = Field(default={}, description="The lowest precision, by label.")
    recall: Mapping[Text, Rate] = Field(default={}, description="The lowest recall, by label.")
    f1: Mapping[Text, Rate] = Field(default={}, description="The lowest F1, by label.")


def as_list(value: object) -> object:
    """Return a list that holds a lone value, and a list as it is."""
    return value if isinstance(value, list | tuple) else [value]


class SearchSettings(Section):
    """The settings of the search for inputs on which the two versions differ. `search: false` is `enabled: false`."""

    enabled: bool = Field(default=True, description="Whether to search.")
    budget: Count | None = Field(
        default=None, description="How many inputs of average length the two versions may be asked, together."
    )
    threshold: Share = Field(default=0.15, description="How far the share of right answers may fall under a probe.")
    severity: Severity = Field(default="hard-fail", description=_SEVERITY)

    @classmethod
    def shorthand(cls, value: object) -> object:
        """Return the mapping that `true` or `false` stands for, and any other value as it is."""
        return {"enabled": value} if isinstance(value, bool) else value


class SliceSettings(Section):
    """The threshold and severity that apply when results are reported again for each value of one column."""

    threshold: Share | None = Field(default=None, description="Replaces the threshold of what is being sliced.")
    severity: Severity = Field(default="soft-warning", description=_SEVERITY)


class IntendedChange(Section):
    """A drop that is allowed on purpose, in one relation's pass rate or one class's recall and precision.

    It holds for one candidate version, until a date, or both.
    """

    relation: str | None = Field(default=None, description="The relation, or finding of the search, that may fall.")
    label: Text | None = Field(default=None, description="The class whose recall and precision may fall.")
    max_drop: Annotated[float, Field(gt=0, le=1), NotABool] = Field(description="Takes the threshold's place.")
    reason: str = Field(pattern=r"\S", description="Why the change is wanted. Reports and the ledger keep it.")
    candidate: Text | None = Field(default=None, description="The one version for which it holds.")
    until: date | None = Field(default=None, description="The last day on which it holds, in local time.")

    @model_validator(mode="after")
    def _has_a_subject_and_an_end(self) -> Self:
        if (self.relation is None) == (self.label is None):
            raise ValueError("name either a `relation` or a class's `label`.")
        if self.candidate is None and self.until is None:
            raise ValueError("say when it ends, with a `candidate` version or an `until` date.")
        return self

    def expired(self, today: date) -> bool:
        """Tell whether `today` is after the `until` date. A change without a date never expires."""
        return self.until is not None and today > self.until

    def in_force(self, candidate: str, today: date) -> bool:
        """Tell whether the change applies: it has not expired, and it names this candidate or none."""
        return self.candidate in (None, candidate) and not self.expired(today)


class Settings(Section):
    """The thresholds, relation settings and guards that can be set for all profiles, and again for one."""

    regression_threshold: Share = Field(
        default=0.05, description="A relation is flagged when its pass rate falls by more than this."
    )
    require_evidence: bool = Field(default=True, description="Block only on a drop that is more than noise.")
    relations: Mapping[str, RelationSettings] = Field(default={}, description="Settings for each relation, by its id.")
    guards: Guards = Field(default=Guards(), description="Checks on the unchanged sources, which run first.")
    floors: Floors = Field(default=Floors(), description="Absolute limits, below which a candidate is blocked.")
    operating_points: Mapping[Text, Annotated[tuple[Share, ...], BeforeValidator(as_list)]] = Field(
        default={}, description="By label, the score or scores above which you act. The decisions there are judged."
    )
    on_undecided: Literal["pass", "no-verdict", "block"] = Field(
        default="pass", description="What follows when the evidence can neither pass nor block a measure."
    )
    collapse_threshold: Share = Field(
        default=0.2, description="A relation that would only warn blocks when its labels fall by more than this."
    )
    search: Annotated[SearchSettings, BeforeValidator(SearchSettings.shorthand)] = Field(
        default=SearchSettings(), description="The search for inputs on which the versions differ, or false for none."
    )


class Profile(Settings):
    """A named way to run the gate: its settings, which relations run, on how many sources, and when they stop."""

    looks: tuple[Count, ...] = Field(
        default=(), description=f"Rising numbers of matched sources, from {MIN_MATCHED}, at which a relation may stop."
    )
    sample_size: Count | None = Field(default=None, description="At most this many sources a relation.")
    mr_ids: Annotated[tuple[str, ...], Field(min_length=1)] | None = Field(
        default=None, description="Run only these relations or sets."
    )

    @field_validator("looks")
    @classmethod
    def _rising(cls, looks: tuple[int, ...]) -> tuple[int, ...]:
        if list(looks) != sorted(set(looks)) or min(looks, default=MIN_MATCHED) < MIN_MATCHED:
            raise ValueError(f"give rising numbers from {MIN_MATCHED} up, such as [100, 200, 400, 800].")
        return looks


class _ProjectSettings(Section):
    """What holds for every profile alike."""

    slices: Mapping[Text, SliceSettings] = Field(
        default={}, description="Columns of the sources, or label, length or dataset, by which to report again."
    )
    intended_changes: tuple[IntendedChange, ...] = Field(
        default=(), description="Drops allowed on purpose. Each names a relation or a label, and a candidate or a date."
    )
    examples: Examples = Field(
        default="masked", description="How reports show texts: without addresses and long numbers, whole, or not."
    )

    @property
    def slice_columns(self) -> tuple[str, ...]:
        """The sorted names of the slices that are columns of the source files: all but label, length and dataset."""
        return tuple(sorted(name for name in self.slices if name not in BUILT_IN_SLICES))


class Config(Settings, _ProjectSettings):
    """The contents of alteron.yaml: top-level settings, slices, intended changes and profiles, not yet merged."""

    profiles: Mapping[Name, Profile] = Field(
        default={}, description="Named settings that beat the top level's. The pipeline has a gate for each."
    )

    @field_validator("profiles")
    @classmethod
    def _no_reserved_name(cls, profiles: Mapping[str, Profile]) -> Mapping[str, Profile]:
        if BASELINE_FOLDER in map(str.casefold, profiles):
            raise ValueError(f"{BASELINE_FOLDER!r} names the baseline's snapshot. Call the profile something else.")
        return profiles


class Policy(Profile, _ProjectSettings):
    """Every setting that decides one run's verdict, once the defaults, alteron.yaml, a profile and flags are merged."""

    profile: str

    @property
    def searches(self) -> bool:
        """Whether the search runs. The paper's rule has none."""
        return self.search.enabled and self.require_evidence

    @property
    def looks_taken(self) -> tuple[int, ...]:
        """The `looks`, unless a slice can block: a small one needs all the evidence, whatever settles the whole."""
        return () if any(settings.severity == "hard-fail" for settings in self.slices.values()) else self.looks

    @property
    def named_labels(self) -> dict[str, Collection[str]]:
        """The labels that each setting names, by the setting's key."""
        return {
            "intended_changes": [change.label for change in self.intended_changes if change.label is not None],
            "guards.class_recall.classes": self.guards.class_recall.classes,
            "guards.class_precision.classes": self.guards.class_precision.classes,
            "floors": [*self.floors.precision, *self.floors.recall, *self.floors.f1],
            "operating_points": self.operating_points,
        }

    def without_search(self) -> "Policy":
        """Return the same policy with the search turned off."""
        return self.model_copy(update={"search": self.search.model_copy(update={"enabled": False})})

    def for_relation(self, mr_id: str) -> RelationSettings:
        """Return a relation's settings, or empty ones if the policy has none for it."""
        return self.relations.get(mr_id, RelationSettings())


BUILT_IN_PROFILES = {"pr-fast": Profile(looks=(100, 200, 400, 800)), "release-full": Profile()}


def by_label(settings: Mapping[str, T]) -> dict[str, T]:
    """Return settings for classes, with their labels in the form in which labels are compared."""
    return {label_name(label): value for label, value in settings.items()}


def is_probe(name: str) -> bool:
    """Tell whether a measure's name is that of one of the search's findings."""
    return name.startswith((PROBE, WORD))


def read_config(path: Path | None = None) -> Config:
    """Return the config in `path`, which must exist.

    Without a path, read alteron.yaml in the working directory, or return the defaults if there is none.
    """
    if path is None and not CONFIG_FILE.exists():
        return Config()
    return read_yaml(Config, path or CONFIG_FILE)


def check_relation_names(
    config: Config, ids: Collection[str], sets: Collection[str], probes: Callable[[], Collection[str]], origin: Path
) -> None:
    """Fail if the config names a relation that is not in `ids`. A profile's `mr_ids` may also name one of `sets`.

    Anywhere else, it may also name one of the search's `probes`, or any word that the search could find.
    Every profile is checked, not just the one in use, so that a typo does not wait for release day.
    """

    def check(place: str, names: Collection[str], valid: Collection[str]) -> None:
        for name in names:
            if name not in valid:
                raise AlteronError(f"{origin}: {place}: {unknown('relation', name, valid)}")

    def check_measures(place: str, names: Collection[str]) -> None:
        check(place, [name for name in names if not is_probe(name)], ids)
        if of_bank := [name for name in names if name.startswith(PROBE)]:
            check(place, of_bank, probes())

    check_measures("relations", config.relations)
    check_measures("intended_changes", [change.relation for change in config.intended_changes if change.relation])
    for name, profile in config.profiles.items():
        check_measures(f"profiles.{name}.relations", profile.relations)
        check(f"profiles.{name}.mr_ids", profile.mr_ids or (), [*ids, *sets])


def resolve_policy(config: Config, profile: str, regression_threshold: float | None = None) -> Policy:
    """Return the policy for one profile, merged key by key. Fails if there is no such profile.

    The `regression_threshold` flag beats the config's profile, which beats the config's top level, which beats the
    built-in profile.
    """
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
    """Return `below` with the values of `above` laid over it, merging nested dicts in the same way."""
    return below | {
        key: _merge(below[key], value) if isinstance(value, dict) and isinstance(below.get(key), dict) else value
        for key, value in above.items()
    }
