"""From snapshots' tables to one verdict."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from alteron.compare.causes import explain_lost_accuracy, require_better_than_chance
from alteron.compare.fairness import judge_fairness
from alteron.compare.findings import ACCURACY, MUST_PASS, NEGATIVE_FLIPS, Against, Finding, Moved, Verdict
from alteron.compare.guards import GuardSample, cut_guards, has_collapsed, has_run, judge_guards
from alteron.compare.matching import Paired, pair_up
from alteron.compare.must_pass import judge_must_pass
from alteron.compare.relations import Cut, cut_relations, judge_relations
from alteron.compare.slices import judge_slices
from alteron.compare.terms import Terms
from alteron.errors import AlteronError
from alteron.snapshot.records import Request, Results


@dataclass(frozen=True)
class Sample:
    """What a policy needs, as far as the answers so far can tell."""

    cuts: Mapping[str, Cut]
    guarded: GuardSample | None

    @property
    def request(self) -> Request:
        sources = frozenset(self.guarded.topped_up.tolist() if self.guarded else ())
        return Request({mr_id: cut.size for mr_id, cut in self.cuts.items()}, sources)

    def shortfall(self, paired: Paired) -> str | None:
        """What is missing from `paired`, if anything."""
        for mr_id, cut in self.cuts.items():
            if cut.size > (held := len(paired.relations[mr_id])):
                return f"{mr_id} needs more than the {held} sources that were run"
        if self.guarded and not has_run(paired, self.guarded.topped_up):
            return f"the guards need the first {len(self.guarded.prefix)} sources, and some of each class"
        return None


def choose_sample(paired: Paired, terms: Terms, role: str = "baseline") -> Sample:
    guarded = cut_guards(paired, terms) if terms.policy.require_evidence else None
    collapsed = False
    if guarded and has_run(paired, guarded.topped_up):
        require_better_than_chance(role, paired, guarded.topped_up, terms)
        collapsed = has_collapsed(paired, guarded, terms)
    return Sample(cut_relations(paired, terms, first_look_only=collapsed), guarded)


def next_request(old: Results, new: Results, terms: Terms, role: str = "baseline") -> Request | None:
    """What both versions must have run before it is worth asking again; None once there is enough for a verdict."""
    if all(_run_to_its_end(each, terms) for each in (old, new)):
        terms = replace(terms, relations={})  # they can ask for nothing more, so only the guards need a look
    paired = pair_up(old, new, terms)
    sample = choose_sample(paired, terms, role)
    return sample.request if sample.shortfall(paired) else None


def _run_to_its_end(results: Results, terms: Terms) -> bool:
    return all(len(results.pairs.get(mr_id, ())) == info.n_pairs for mr_id, info in terms.relations.items())


def judge(paired: Paired, sample: Sample, terms: Terms) -> Verdict:
    """The relations and the guards."""
    relations = judge_relations(paired, sample.cuts, terms)
    if not sample.guarded:
        return Verdict(relations)
    guards = judge_guards(paired, sample.guarded, terms)
    lost_accuracy = any(finding.flagged and finding.measure != NEGATIVE_FLIPS for finding in guards)
    return Verdict(
        relations,
        guards,
        causes=explain_lost_accuracy(paired, sample.guarded.topped_up, terms) if lost_accuracy else (),
    )


def compare(old: Results, new: Results, terms: Terms, reference: Results | None = None) -> Verdict:
    paired, sample = _complete_sample(old, new, terms, "baseline")
    verdict = judge(paired, sample, terms)
    must_pass, failures = judge_must_pass(terms.must_pass, old.must_pass, new.must_pass)
    drift: list[Finding] = []
    moved = [*_moved(paired, sample, terms, "baseline"), _moved_must_pass(old, new)]
    if reference:
        pinned = _complete_sample(reference, new, terms, "reference")
        drift = judge(*pinned, terms).findings
        moved += _moved(*pinned, terms, "reference")
    return replace(
        verdict,
        guards=[*verdict.guards, *must_pass],
        slices=judge_slices(paired, sample.cuts, sample.guarded, terms),
        drift=drift,
        fairness=judge_fairness(old, new, paired, sample.cuts, terms),
        causes=[*verdict.causes, *failures],
        moved=moved,
    )


def _moved(paired: Paired, sample: Sample, terms: Terms, against: Against) -> Iterator[Moved]:
    positions = {}
    for mr_id, cut in sample.cuts.items():
        judged = paired.relations[mr_id][: cut.size]
        positions[mr_id] = judged.positions[judged.matched & (judged.passes_old != judged.passes_new)]
    if sample.guarded:
        run = sample.guarded.topped_up
        positions[ACCURACY] = run[(paired.old[run] == terms.gold[run]) != (paired.new[run] == terms.gold[run])]
    for measure, changed in positions.items():
        yield Moved(measure, against, frozenset(terms.sources[at].input_id for at in changed.tolist()))


def _moved_must_pass(old: Results, new: Results) -> Moved:
    before, after = ({r.input_id for r in each.must_pass if r.prediction == r.source_label} for each in (old, new))
    return Moved(MUST_PASS, "baseline", frozenset(before ^ after))


def _complete_sample(old: Results, new: Results, terms: Terms, role: str) -> tuple[Paired, Sample]:
    paired = pair_up(old, new, terms)
    sample = choose_sample(paired, terms, role)
    if shortfall := sample.shortfall(paired):
        short = role if sample.shortfall(pair_up(new, new, terms)) is None else "candidate"
        raise AlteronError(
            f"The {short}'s snapshot is too short for the profile {terms.policy.profile}: {shortfall}. "
            "Take it again with this profile, or on the whole corpus."
        )
    return paired, sample
