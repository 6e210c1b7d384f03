"""Judging the probes that the search put to the test."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from math import log
from statistics import median

import numpy as np

from alteron.compare.comparison import Comparison
from alteron.compare.evidence import DropTest, run_tests
from alteron.compare.findings import Finding, ProbeFinding
from alteron.compare.statistics import Counts, as_fraction
from alteron.config.policy import WORD
from alteron.relations.interface import apply_edits
from alteron.snapshot.search_results import ProbeAnswer, ProbeResult
from alteron.task.output import NO_ANSWER
from alteron.task.score import leeways_apart

FEWEST_SOURCES = 12
_SHARES = 5  # of the usual 5% risk of a wrong block, the search takes a fifth
# The baseline holds if it is right this often under the probe. A word may have a meaning, which a baseline shows.
_HOLDS, _IGNORES_WORD = 0.8, 0.93
_HAS_MEANING = 0.3  # the share of the baseline's margin, beyond which a word that takes it means something
_MOST_ALLOWED = 0.25  # for retraining: a model that gives one of two classes to everything falls by about 0.5
_MOST_WORDS = 4
_LEEWAYS_A_WORD = 3  # sound retrains of a linear model differed by up to 2.5 on the word that set them apart most
_BEYOND_DATA = 0.1  # by how much a probe may turn more answers to a class than the data gives that class its trait
_SUREST = 0.9999
_ONE_WAY = 0.9  # the share of broken sources that must get one answer, for a finding to name it


def judge_probes(probes: Sequence[ProbeResult], comparison: Comparison, disagreement: float) -> list[ProbeFinding]:
    """Return a finding for each probe, with p-values corrected for their number.

    A probe blocks where the baseline holds under it and the candidate clearly does not. It only warns if the baseline
    is disturbed too, if the fall is gone once the answers that the data explains are left out, or if it is no more than
    retraining gives. `disagreement` is the share of unedited sources that the versions answer differently.
    """
    findings = []
    # Asking again is no suspect that was chosen among others, so it is a family of its own.
    for family in [each for each in probes if not each.edit], [each for each in probes if each.edit]:
        tests = [_test(probe, _counts(probe, comparison), comparison) for probe in family]
        plain = run_tests(tests, require_evidence=True, shares=_SHARES)
        ties = [_ties(probe, comparison) if row.flagged else {} for probe, row in zip(family, plain, strict=True)]
        tests = [
            _test(probe, _counts(probe, comparison, tied), comparison) for probe, tied in zip(family, ties, strict=True)
        ]
        unexplained = run_tests(tests, require_evidence=True, shares=_SHARES)
        for probe, row, rest, tied in zip(family, plain, unexplained, ties, strict=True):
            finding = _finding(probe, row, rest, tied, comparison)
            findings.append(_allow_for_retraining(finding, probe, disagreement, comparison))
    return findings


def _test(probe: ProbeResult, counts: Counts, comparison: Comparison) -> DropTest:
    policy = comparison.policy
    usual = policy.search.severity if probe.edit else policy.guards.serving.severity
    return DropTest(
        measure=probe.name,
        counts=counts,
        threshold=as_fraction(policy.search.threshold) if probe.edit else Fraction(0),
        severity=policy.for_relation(probe.name).severity or usual,
        intended=comparison.intended_for_relation(probe.name),
        minimum=FEWEST_SOURCES,
    )


def probe_outcomes(probe: ProbeResult, comparison: Comparison) -> list[tuple[bool, bool]]:
    """Return, for each of a probe's sources, whether the baseline keeps its label and whether the candidate does.

    Where only the candidate raises an error, any answer of the baseline's passes.
    """
    outcomes = []
    for row in probe.answers:
        kept_old, kept_new = row.kept(comparison.task, comparison.source(row.input_id).label)
        outcomes.append((kept_old or row.label_new == NO_ANSWER != row.label_old, kept_new))
    return outcomes


def _broken(probe: ProbeResult, comparison: Comparison) -> list[ProbeAnswer]:
    """Return the answers on the sources where the baseline holds under a probe and the candidate does not."""
    outcomes = zip(probe.answers, probe_outcomes(probe, comparison), strict=True)
    return [row for row, outcome in outcomes if outcome == (True, False)]


def _counts(probe: ProbeResult, comparison: Comparison, excused: dict[str, str] | None = None) -> Counts:
    """Count a probe's outcomes. The candidate is taken to pass on the `excused` sources."""
    old, new = np.array(probe_outcomes(probe, comparison), dtype=bool).reshape(-1, 2).T
    return Counts.of(old, new | np.array([row.input_id in (excused or ()) for row in probe.answers], dtype=bool))


def _ties(probe: ProbeResult, comparison: Comparison) -> dict[str, str]:
    """Return the broken sources whose new answer the data ties to what the probe added, each with that tie.

    A tie explains no more than the data shows: if two amounts in three are business, an amount may not turn every text.
    """
    if not probe.edit:
        return {}
    broken = _broken(probe, comparison)
    turned = Counter(row.label_new for row in broken)
    already = Counter(comparison.source(row.input_id).label for row in probe.answers)
    ties = {}
    for row in broken:
        texts = comparison.source(row.input_id).texts
        followup = apply_edits(texts, probe.edit.edits(texts)).texts
        share = turned[row.label_new] / max(1, len(probe.answers) - already[row.label_new])
        if tie := comparison.ties.reason_for(texts, followup, row.label_new, share - _BEYOND_DATA):
            ties[row.input_id] = tie
    return ties


def _finding(
    probe: ProbeResult, row: Finding, unexplained: Finding, ties: dict[str, str], comparison: Comparison
) -> ProbeFinding:
    """Return a probe's finding, lowered to a warning if the data or the baseline gives the probe a meaning."""
    outcomes = zip(probe.answers, probe_outcomes(probe, comparison), strict=True)
    wrong = Counter(answer.label_new for answer, (_, passes) in outcomes if not passes)
    turns_to = next((label for label, n in wrong.items() if n >= _ONE_WAY * wrong.total()), "")
    if turns_to != NO_ANSWER and not comparison.task.gives_one_class:
        turns_to = ""
    excuse = ""
    if row.status == "blocked" and turns_to != NO_ANSWER:
        if ties and unexplained.status != "blocked":
            excuse = f"the data ties {Counter(ties.values()).most_common(1)[0][0]}"
        elif (row.rate_old or 0) < (_IGNORES_WORD if probe.name.startswith(WORD) else _HOLDS):
            excuse = "the old version is disturbed too"
        elif probe.name.startswith(WORD) and _leans_on_word(probe, comparison):
            excuse = "the old version leans the same way"
    return ProbeFinding(
        **vars(replace(row, status="warning") if excuse else row),
        action=probe.action,
        turns_to=turns_to,
        excuse=excuse,
        edit=probe.edit.model_dump_json(exclude_defaults=True) if probe.edit else "",
    )


def _allow_for_retraining(
    row: ProbeFinding, probe: ProbeResult, disagreement: float, comparison: Comparison
) -> ProbeFinding:
    """Return a blocking probe's finding with an allowance added to the usual threshold. A fall within that warns.

    Two sound runs of one recipe weigh every word a little differently, and the search finds where they differ most.
    That difference is real, so no test removes it. It grows with their disagreement, and with the words that are added.
    """
    if row.status != "blocked" or not probe.edit or row.turns_to == NO_ANSWER:
        return row
    usual, is_word = comparison.policy.search.threshold, probe.name.startswith(WORD)
    if comparison.task.shape == "number":
        # A word moves every number alike, so the share that moves says little, and the distance has to.
        leeways = 1 + _LEEWAYS_A_WORD * len(probe.name.split()) if is_word else 1 + bool(disagreement)
        if _further_moved(probe, comparison) > leeways:
            return row
        return replace(row, status="warning", excuse="retraining alone can move a score that far")
    allowance = disagreement * max(1, min(probe.edit.n_words, _MOST_WORDS))
    if is_word and " " in probe.name:
        allowance += usual  # these words were chosen for moving the candidate, each on its own account
    # One more label can be added to every text, where a class can take only the texts of the others.
    scale = 2 if comparison.task.shape == "labels" else 1
    threshold = round(max(row.threshold, usual + scale * min(allowance, _MOST_ALLOWED)), 6)
    if -(row.delta or 0) > threshold:
        return replace(row, threshold=threshold)
    excuse = f"retraining alone can turn {threshold:.0%} where versions differ on {disagreement:.0%} of unedited texts"
    return replace(row, threshold=threshold, status="warning", excuse=excuse)


def _further_moved(probe: ProbeResult, comparison: Comparison) -> float:
    """Return by how many leeways the candidate's number typically moves further than the baseline's, where it fails."""
    return median(
        leeways_apart(row.source_label_new, row.label_new) - leeways_apart(row.source_label_old, row.label_old)
        for row in _broken(probe, comparison)
    )


def _leans_on_word(probe: ProbeResult, comparison: Comparison) -> bool:
    """Tell whether a word costs the baseline much of its margin, on the sources that it costs the candidate."""
    lost = [
        margin_lost(row.source_score_old, row.score_old, comparison.n_choices) for row in _broken(probe, comparison)
    ]
    return median(lost) > _HAS_MEANING


def margin_lost(before: float | None, after: float | None, n_classes: int) -> float:
    """Return the share of its margin that a label loses from one score to another, from 0 to 1.

    The margin is the log odds less those of a guess, so no temperature changes that share. It is 0 without scores.
    """

    def margin(score: float) -> float:
        score = min(max(score, 1 - _SUREST), _SUREST)
        return log(score / (1 - score) * max(1, n_classes - 1))

    if before is None or after is None or margin(before) <= 0:
        return 0
    return min(1, max(0, 1 - margin(after) / margin(before)))
