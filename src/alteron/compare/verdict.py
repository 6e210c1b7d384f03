"""From snapshots' tables to one verdict."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from alteron.compare.causes import explain_lost_accuracy, require_better_than_chance
from alteron.compare.comparison import Comparison
from alteron.compare.fairness import judge_fairness
from alteron.compare.findings import Against, ChangedSources, Finding, Verdict
from alteron.compare.guards import GuardSample, cut_guards, has_collapsed, has_run, judge_guards
from alteron.compare.matching import PairedAnswers, pair_up
from alteron.compare.must_pass import judge_must_pass
from alteron.compare.relations import RelationSample, cut_relations, judge_relations
from alteron.compare.slices import judge_slices
from alteron.errors import AlteronError
from alteron.snapshot.results import Results, SampleRequest
from alteron.task.metrics import ACCURACY, MUST_PASS, NEGATIVE_FLIPS
from alteron.task.tasks import Task


@dataclass(frozen=True)
class Sample:
    """What a policy needs, as far as the answers so far can tell."""

    cuts: Mapping[str, RelationSample]
    guarded: GuardSample | None

    @property
    def request(self) -> SampleRequest:
        sources = frozenset(self.guarded.topped_up.tolist() if self.guarded else ())
        return SampleRequest({mr_id: cut.size for mr_id, cut in self.cuts.items()}, sources)

    def shortfall(self, paired: PairedAnswers) -> str | None:
        """What is missing from `paired`, if anything."""
        for mr_id, cut in self.cuts.items():
            if cut.size > (held := len(paired.relations[mr_id])):
                return f"{mr_id} needs more than the {held} sources that were run"
        if self.guarded and not has_run(paired, self.guarded.topped_up):
            return f"the guards need the first {len(self.guarded.prefix)} sources, and some of each class"
        return None


def choose_sample(paired: PairedAnswers, comparison: Comparison, role: str = "baseline") -> Sample:
    guarded = cut_guards(paired, comparison) if comparison.policy.require_evidence else None
    collapsed = False
    if guarded and has_run(paired, guarded.topped_up):
        require_better_than_chance(role, paired, guarded.topped_up, comparison)
        collapsed = has_collapsed(paired, guarded, comparison)
    return Sample(cut_relations(paired, comparison, first_look_only=collapsed), guarded)


def next_request(old: Results, new: Results, comparison: Comparison, role: str = "baseline") -> SampleRequest | None:
    """What both versions must have run before it is worth asking again; None once there is enough for a verdict."""
    if all(_run_to_its_end(each, comparison) for each in (old, new)):
        comparison = replace(comparison, relations={})  # they can ask for nothing more, so only the guards need a look
    paired = pair_up(old, new, comparison)
    sample = choose_sample(paired, comparison, role)
    return sample.request if sample.shortfall(paired) else None


def _run_to_its_end(results: Results, comparison: Comparison) -> bool:
    return all(len(results.pairs.get(mr_id, ())) == info.n_pairs for mr_id, info in comparison.relations.items())


def judge(paired: PairedAnswers, sample: Sample, comparison: Comparison) -> Verdict:
    """The relations and the guards."""
    relations = judge_relations(paired, sample.cuts, comparison)
    if not sample.guarded:
        return Verdict(relations)
    guards = judge_guards(paired, sample.guarded, comparison)
    lost_accuracy = any(finding.flagged and finding.measure != NEGATIVE_FLIPS for finding in guards)
    return Verdict(
        relations,
        guards,
        causes=explain_lost_accuracy(paired, sample.guarded.topped_up, comparison) if lost_accuracy else (),
    )


def compare(old: Results, new: Results, comparison: Comparison, reference: Results | None = None) -> Verdict:
    paired, sample = _complete_sample(old, new, comparison, "baseline")
    verdict = judge(paired, sample, comparison)
    must_pass, failures = judge_must_pass(comparison.task, comparison.must_pass, old.must_pass, new.must_pass)
    drift: list[Finding] = []
    moved = [*_moved(paired, sample, comparison, "baseline"), _moved_must_pass(old, new, comparison.task)]
    if reference:
        pinned = _complete_sample(reference, new, comparison, "reference")
        drift = judge(*pinned, comparison).findings
        moved += _moved(*pinned, comparison, "reference")
    return replace(
        verdict,
        guards=[*verdict.guards, *must_pass],
        slices=judge_slices(paired, sample.cuts, sample.guarded, comparison),
        drift=drift,
        fairness=judge_fairness(old, new, paired, sample.cuts, comparison),
        causes=[*verdict.causes, *failures],
        moved=moved,
    )


def _moved(paired: PairedAnswers, sample: Sample, comparison: Comparison, against: Against) -> Iterator[ChangedSources]:
    positions = {}
    for mr_id, cut in sample.cuts.items():
        judged = paired.relations[mr_id][: cut.size]
        positions[mr_id] = judged.positions[judged.matched & (judged.passes_old != judged.passes_new)]
    if sample.guarded:
        run = sample.guarded.topped_up
        positions[ACCURACY] = run[paired.old.right[run] != paired.new.right[run]]
    for measure, changed in positions.items():
        yield ChangedSources(measure, against, frozenset(comparison.sources[at].input_id for at in changed.tolist()))


def _moved_must_pass(old: Results, new: Results, task: Task) -> ChangedSources:
    before, after = (
        {r.input_id for r in each.must_pass if task.is_right(r.output, r.source_label)} for each in (old, new)
    )
    return ChangedSources(MUST_PASS, "baseline", frozenset(before ^ after))


def _complete_sample(old: Results, new: Results, comparison: Comparison, role: str) -> tuple[PairedAnswers, Sample]:
    paired = pair_up(old, new, comparison)
    sample = choose_sample(paired, comparison, role)
    if shortfall := sample.shortfall(paired):
        short = role if sample.shortfall(pair_up(new, new, comparison)) is None else "candidate"
        raise AlteronError(
            f"The {short}'s snapshot is too short for the profile {comparison.policy.profile}: {shortfall}. "
            "Take it again with this profile, or on the whole corpus."
        )
    return paired, sample
