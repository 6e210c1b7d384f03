"""From snapshots' tables to one verdict."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from alteron.compare.collapse import judge_collapses
from alteron.compare.comparison import Comparison, Indices
from alteron.compare.fairness import judge_fairness
from alteron.compare.findings import Against, ChangedSources, Finding, Status, Verdict
from alteron.compare.guards.accuracy import choose_guard_sample, has_collapsed, judge_accuracy
from alteron.compare.guards.classes import class_tests, grown_confusions, judge_classes, measure_classes
from alteron.compare.guards.confusion import explain_lost_accuracy, require_better_than_chance, require_several_answers
from alteron.compare.guards.decisions import require_known_labels
from alteron.compare.guards.floors import judge_floors
from alteron.compare.guards.label_changes import how_to_declare, judge_label_changes
from alteron.compare.guards.must_pass import changed_must_pass, judge_must_pass
from alteron.compare.guards.sample import GuardSample
from alteron.compare.guards.scores import measure_scores
from alteron.compare.guards.serving import judge_serving
from alteron.compare.guards.subgroups import judge_subgroups
from alteron.compare.guards.traffic import choose_traffic, judge_traffic, to_label
from alteron.compare.matching import PairedAnswers, pair_up, with_agreed_labels
from alteron.compare.measures import judge as measures
from alteron.compare.measures.traffic import with_traffic
from alteron.compare.probes import judge_probes
from alteron.compare.relations import RelationSample, choose_relation_samples, judge_relations
from alteron.compare.siblings import F, within_spread
from alteron.compare.slices import judge_slices
from alteron.errors import AlteronError, listing
from alteron.snapshot.results import Results, SampleRequest
from alteron.snapshot.search_results import SearchResults
from alteron.task.metrics import ACCURACY, NEGATIVE_FLIPS
from alteron.task.output import Output


@dataclass(frozen=True)
class VerdictSample:
    """The part of the corpus that a verdict needs, as far as the answers so far can tell."""

    relations: Mapping[str, RelationSample]
    guards: GuardSample | None
    """None if the policy requires no evidence, since the guards are then not judged."""
    traffic: Indices
    """The unlabelled sources."""

    @property
    def request(self) -> SampleRequest:
        """What each version must run to cover this sample."""
        sources = frozenset(self.guards.topped_up.tolist() if self.guards else ()).union(self.traffic.tolist())
        return SampleRequest({mr_id: sample.size for mr_id, sample in self.relations.items()}, sources)

    def ran_out(self, comparison: Comparison) -> list[str]:
        """Return the relations whose sample takes all their pairs, where the data would have given more."""
        unfinished = {mr_id: info.n_sources for mr_id, info in comparison.relations.items() if info.unfinished}
        return [mr_id for mr_id, n_sources in unfinished.items() if self.relations[mr_id].size == n_sources]

    def shortfall(self, paired: PairedAnswers) -> str | None:
        """Return a phrase on the first part of this sample that has not been run, or None if all has."""
        for mr_id, sample in self.relations.items():
            run = len(paired.relations[mr_id])
            if sample.size > run:
                return f"{mr_id} needs more than the {run} sources that were run"
        if self.guards and not paired.covers(self.guards.topped_up):
            return f"the guards need the first {len(self.guards.prefix)} sources, and some of each class"
        if not paired.covers(self.traffic):
            return f"the first {len(self.traffic)} unlabelled sources are needed"
        return None


def choose_sample(paired: PairedAnswers, comparison: Comparison, role: str = "baseline") -> VerdictSample:
    """Return the samples that the guards and the relations need, which may be more than `paired` holds.

    Once the guards' sources have been run, fail if the old version is no better than chance or has swapped labels.
    `role` is what that error calls it.
    """
    if not comparison.policy.require_evidence:
        return VerdictSample(choose_relation_samples(paired, comparison, False), None, comparison.unlabelled[:0])
    if not comparison.task.gives_one_class:
        guards, traffic = measures.choose_samples(paired, comparison, role)
        return VerdictSample(choose_relation_samples(paired, comparison, False), guards, traffic)
    guards, traffic = choose_guard_sample(paired, comparison), choose_traffic(paired, comparison)
    first_look_only = len(guards.prefix) > 0  # the relations wait until the guards have ruled out a collapse
    if len(guards.prefix) and paired.covers(guards.topped_up):
        require_better_than_chance(role, paired, guards.topped_up, comparison)
        first_look_only = has_collapsed(paired, guards, comparison)
    elif not len(guards.prefix) and paired.covers(traffic):
        require_several_answers(role, paired, traffic, comparison)
    return VerdictSample(choose_relation_samples(paired, comparison, first_look_only), guards, traffic)


def next_request(old: Results, new: Results, comparison: Comparison, role: str = "baseline") -> SampleRequest | None:
    """Return what both versions must run next, or None once they have answered enough for a verdict."""
    if all(_has_every_pair(each, comparison) for each in (old, new)):
        comparison = replace(comparison, relations={})  # they can ask for nothing more, so only the guards need a look
    paired = pair_up(old, new, comparison)
    sample = choose_sample(paired, comparison, role)
    return sample.request if sample.shortfall(paired) else None


def _has_every_pair(results: Results, comparison: Comparison) -> bool:
    return all(len(results.pairs.get(mr_id, ())) == info.n_pairs for mr_id, info in comparison.relations.items())


def judge(paired: PairedAnswers, sample: VerdictSample, comparison: Comparison) -> Verdict:
    """Return a verdict on the relations and the guards alone, with any cause that is found for lost accuracy."""
    relations = judge_relations(paired, sample.relations, comparison)
    if not sample.guards:
        return Verdict(relations)
    if not comparison.task.gives_one_class:
        return replace(measures.judge_labelled(paired, sample.guards, comparison), relations=relations)
    changes = list(judge_label_changes(paired, sample.guards, comparison))
    advice = list(how_to_declare(changes, paired, np.concatenate([sample.guards.topped_up, sample.traffic])))
    if not len(sample.guards.prefix):
        return Verdict(relations, changes, causes=advice)
    classes = measure_classes(paired, sample.guards, comparison)
    guards = [
        *judge_accuracy(paired, sample.guards, comparison),
        *judge_classes(class_tests(classes, len(sample.guards.prefix), comparison), paired, sample.guards),
    ]
    lost_accuracy = any(finding.flagged and finding.measure != NEGATIVE_FLIPS for finding in guards)
    causes = explain_lost_accuracy(paired, sample.guards.topped_up, comparison) if lost_accuracy else ()
    return Verdict(
        relations, [*guards, *changes], causes=[*causes, *advice], classes=[each.figures for each in classes]
    )


def judge_against_baseline(paired: PairedAnswers, sample: VerdictSample, comparison: Comparison) -> Verdict:
    """Return `judge`'s verdict with what is not repeated for a reference: floors, traffic, confusions and scores."""
    verdict, guards = judge(paired, sample, comparison), sample.guards
    if not guards:
        return verdict
    if not comparison.task.gives_one_class:
        require_known_labels([*comparison.labels, *paired.old.listed, *paired.new.listed], comparison)
        floors = judge_floors(verdict.classes, paired, guards, comparison)
        verdict = replace(verdict, guards=[*verdict.guards, *floors])
        return with_traffic(verdict, paired, guards, sample.traffic, comparison)
    require_known_labels(paired.labels[:-1], comparison)
    # Where the baseline gives no class, as for one that is retired, the candidate has nothing to lose.
    answered = sample.traffic[paired.old.classes[sample.traffic] < len(paired.labels) - 1]
    traffic, on_traffic = judge_traffic(answered, paired, guards, comparison) if len(answered) else (None, [])
    return replace(
        verdict,
        guards=[*verdict.guards, *judge_floors(verdict.classes, paired, guards, comparison), *on_traffic],
        confusions=grown_confusions(paired, guards, comparison),
        scores=measure_scores(guards, sample.traffic, paired, comparison),
        traffic=traffic,
        to_label=to_label(answered, paired, comparison),
    )


def compare(
    old: Results,
    new: Results,
    comparison: Comparison,
    reference: Results | None = None,
    search: SearchResults | None = None,
) -> Verdict:
    """Return the whole verdict on a candidate: relations, guards, must-pass examples, slices, fairness and any search.

    With a `reference`, the relations and guards are also judged against that, as drift. Fail if a snapshot is too short
    for the policy, or if a version that is compared with is no better than chance.
    """
    paired, sample = _complete_sample(old, new, comparison, "baseline")
    verdict, agreed = judge_against_baseline(paired, sample, comparison), with_agreed_labels(old, new, comparison)
    relations, collapses = judge_collapses(verdict.relations, old, new, agreed)
    serving, serving_faults = judge_serving(old.serving, new.serving, paired, comparison)
    must_pass, failures = judge_must_pass(old, new, comparison)
    drift: list[Finding] = []
    changed = [*_changed_sources(paired, sample, comparison, "baseline"), changed_must_pass(old, new, comparison)]
    if reference:
        drift_paired, drift_sample = _complete_sample(reference, new, comparison, "reference")
        drifted = judge(drift_paired, drift_sample, comparison)
        drift = [*drifted.guards, *judge_collapses(drifted.relations, reference, new, agreed)[0]]
        changed += _changed_sources(drift_paired, drift_sample, comparison, "reference")
    disagreement = paired.disagreement(np.concatenate([sample.guards.prefix, sample.traffic])) if sample.guards else 0
    subgroups = judge_subgroups(paired, sample.guards, comparison) if sample.guards else []
    whole = replace(
        verdict,
        relations=relations,
        guards=[*verdict.guards, *(each.finding for each in subgroups), *serving, *must_pass],
        slices=judge_slices(paired, sample.relations, sample.guards, comparison),
        drift=drift,
        fairness=judge_fairness(old, new, paired, sample.relations, comparison),
        causes=[*verdict.causes, *(each.sentence for each in subgroups), *serving_faults, *failures, *collapses],
        moved=changed,
        lost_in_subgroups=frozenset(source for each in subgroups for source in each.lost),
        search=judge_probes(search.probes, agreed, disagreement) if search else (),
    )
    return _with_open_findings_decided(within_spread(whole, search.spreads) if search else whole, comparison)


def _with_open_findings_decided(verdict: Verdict, comparison: Comparison) -> Verdict:
    """Return the verdict with the policy's `on_undecided` applied to each finding that the evidence left open."""
    if comparison.policy.on_undecided == "pass":
        return verdict
    status: Status = "blocked" if comparison.policy.on_undecided == "block" else "no-verdict"

    def decided(rows: Sequence[F]) -> list[F]:
        return [replace(row, status=status) if row.is_open else row for row in rows]

    return replace(
        verdict,
        relations=decided(verdict.relations),
        guards=decided(verdict.guards),
        slices=decided(verdict.slices),
        drift=decided(verdict.drift),
        search=decided(verdict.search),
    )


def _changed_sources(
    paired: PairedAnswers, sample: VerdictSample, comparison: Comparison, against: Against
) -> Iterator[ChangedSources]:
    """Yield, for each relation and for accuracy, the sample's sources that just one version passes."""
    positions = {}
    for mr_id, relation_sample in sample.relations.items():
        outcomes = paired.relations[mr_id][: relation_sample.size]
        positions[mr_id] = outcomes.positions[outcomes.matched & (outcomes.passes_old != outcomes.passes_new)]
    if sample.guards:
        run = sample.guards.topped_up
        positions[ACCURACY] = run[np.array([_has_changed(at, paired, comparison) for at in run.tolist()], bool)]
    for measure, changed in positions.items():
        yield ChangedSources(measure, against, frozenset(comparison.sources[at].input_id for at in changed.tolist()))


def _has_changed(position: int, paired: PairedAnswers, comparison: Comparison) -> bool:
    """Tell whether one version does clearly better than the other on a labelled source."""
    old, new = (Output(answer, None) for answer in paired.answers_at(position))
    holds_up, label = comparison.task.holds_up, comparison.sources[position].label
    return holds_up(old, new, label) != holds_up(new, old, label)


def _complete_sample(
    old: Results, new: Results, comparison: Comparison, role: str
) -> tuple[PairedAnswers, VerdictSample]:
    """Line up two versions' answers and choose the sample. Fail, naming the shorter snapshot, if it is not covered."""
    paired = pair_up(old, new, comparison)
    sample = choose_sample(paired, comparison, role)
    if ran_out := sample.ran_out(comparison):
        raise AlteronError(
            f"`check` made this corpus only as far as it needed, and the profile {comparison.policy.profile} needs "
            f"more pairs of {listing(ran_out, most=3)}. Make a whole corpus with `alteron corpus generate`."
        )
    if shortfall := sample.shortfall(paired):
        short = role if sample.shortfall(pair_up(new, new, comparison)) is None else "candidate"
        raise AlteronError(
            f"The {short}'s snapshot is too short for the profile {comparison.policy.profile}: {shortfall}. "
            "Take it again with this profile, or on the whole corpus."
        )
    return paired, sample
