"""From snapshots to a report folder."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from alteron.compare.changes.changed_pair import ChangedPair
from alteron.compare.changes.find_changes import find_changes, probe_changes
from alteron.compare.comparison import Comparison
from alteron.compare.findings import EXIT_CODES
from alteron.compare.matching import with_agreed_labels
from alteron.compare.verdict import compare
from alteron.config.policy import Policy
from alteron.corpus.store import Corpus
from alteron.models.provenance import Provenance
from alteron.relations.registry import read_registry
from alteron.report.contents import ReportContents
from alteron.report.files import REPORTS, write_reports
from alteron.report.ledger import LedgerEntry
from alteron.report.signature import signature
from alteron.report.summary import PipelineEvidence, Summary
from alteron.report.wording.examples import pick_examples, worst_first, worth_listing
from alteron.report.wording.figures import describe_figures
from alteron.report.wording.notes import notes_on_corpus, notes_on_intended, notes_on_relations, notes_on_snapshots
from alteron.report.wording.opening import RunWords, write_opening
from alteron.report.wording.plain import RelationWords
from alteron.report.wording.privacy import in_words, shown_change
from alteron.report.wording.search import describe_scope, notes_on_budget, notes_on_seeds, on_siblings
from alteron.report.wording.sentence import NOTABLE, describe_verdict
from alteron.run.baselines import Baselines
from alteron.run.policy import comparison_for
from alteron.snapshot.search_results import SearchResults
from alteron.snapshot.store import Snapshot


@dataclass(frozen=True)
class PipelineRecords:
    """What only a pipeline can add to a report: the ledger, changes to the gate, doubts, and its files' hashes."""

    history: Sequence[LedgerEntry] = ()
    whole_baseline: LedgerEntry | None = None
    """The baseline's figures on the whole corpus."""
    gate_changes: Sequence[str] = ()
    doubts: Sequence[str] = ()
    """Sentences on why the baseline may not be what was accepted."""
    hashes: Mapping[str, str] | None = None
    searched: Provenance | None = None
    """What the candidate's answers rest on, if a stage of its own loaded it again to search it."""
    files: Sequence[str] = tuple(REPORTS)
    """The reports that its dvc.yaml declares."""


def make_reports(
    corpus: Corpus,
    accepted: Baselines,
    new: Snapshot,
    search: SearchResults,
    policy: Policy,
    folder: Path,
    records: PipelineRecords | None = None,
) -> ReportContents:
    """Compare the candidate's snapshot with the accepted ones, judge its search, and write and return the reports."""
    records = records or PipelineRecords()
    old, reference = accepted.baseline, accepted.reference
    baseline, candidate = old.manifest.model_version, new.manifest.model_version
    pinned = reference.manifest.model_version if reference else None
    comparison = comparison_for(candidate, corpus, policy)
    verdict = compare(old.results, new.results, comparison, reference.results if reference else None, search)
    changes: list[ChangedPair] = []
    agreed = with_agreed_labels(old.results, new.results, comparison)
    for name in (row.measure for row in worst_first(verdict.search) if row.flagged):
        probe = next(each for each in search.probes if each.name == name)
        changes += probe_changes(probe, old.results, new.results, agreed)
    for sources in worth_listing(verdict):
        before = reference if reference and sources.against == "reference" else old
        changes += find_changes(sources, before.results, new.results, comparison)
    examples = pick_examples(verdict, changes, corpus.task)
    examples, changes = (
        [in_words(shown_change(each, policy.examples), corpus.task) for each in some] for some in (examples, changes)
    )
    relations = _relation_words(comparison)
    words = RunWords(baseline, candidate, pinned, relations, records.gate_changes, policy.on_undecided)
    doubts = [*records.doubts, *on_siblings(verdict, search), *filter(None, [search.limit])]
    reason = describe_verdict(verdict, baseline, candidate, pinned, records.gate_changes, doubts)
    roles = {"baseline": old, "candidate": new, "reference": reference}
    provenance = {role: snapshot.manifest.provenance for role, snapshot in roles.items() if snapshot}
    if records.searched:
        provenance["search"] = records.searched
    summary = Summary(
        profile=policy.profile,
        baseline_version=baseline,
        candidate_version=candidate,
        regression_threshold=policy.regression_threshold,
        blocking_regressions=sum(row.status == "blocked" for row in verdict.findings),
        fairness_alerts=len(verdict.fairness_alerts),
        reports_written=list(records.files),
        exit_code=EXIT_CODES[verdict.decision],
        verdict=verdict.decision,
        opening=write_opening(verdict, words),
        reason=reason,
        causes=list(verdict.causes),
        notes=[
            *notes_on_seeds(verdict.findings if policy.require_evidence else (), search, candidate),
            *notes_on_budget(search),
            *notes_on_snapshots(old.manifest, new.manifest, corpus.task),
            *notes_on_relations(verdict.relations),
            *notes_on_corpus(comparison, corpus.manifest.language),
            *notes_on_intended(policy.intended_changes, candidate, date.today()),
        ],
        require_evidence=policy.require_evidence,
        valid_until=min((change.until for change in comparison.intended if change.until), default=None),
        reference_version=pinned,
        corpus_sha256=corpus.sha256,
        baseline_fingerprint=old.manifest.model_fingerprint,
        candidate_fingerprint=new.manifest.model_fingerprint,
        self_disagreement_old=old.manifest.self_disagreement,
        self_disagreement_new=new.manifest.self_disagreement,
        relations=list(verdict.relations),
        guards=list(verdict.guards),
        slices=[row for row in verdict.slices if row.status in (*NOTABLE, "no-verdict")],
        fairness=[row for row in verdict.fairness if row.status in NOTABLE],
        drift=list(verdict.drift),
        search=list(verdict.search),
        search_scope=describe_scope(search),
        classes=verdict.classes,
        confusions=verdict.confusions,
        scores=verdict.scores,
        traffic=verdict.traffic,
        figures=list(describe_figures(verdict)),
        examples=examples,
        signature=signature(corpus, old.manifest, new.manifest, reference.manifest if reference else None, policy),
        gate_changes=records.gate_changes,
        evidence=PipelineEvidence(hashes=dict(records.hashes), models=provenance) if records.hashes else None,
    )
    contents = ReportContents(
        summary,
        verdict,
        changes,
        corpus.manifest,
        corpus.task,
        corpus.skip_reasons(),
        records.history,
        records.whole_baseline,
    )
    write_reports(folder, contents, policy.examples)
    return contents


def _relation_words(comparison: Comparison) -> dict[str, RelationWords]:
    """Return how to speak of each relation: by its `action`, or by its id if it has none or its registry is absent."""
    actions = {mr_id: entry.action for mr_id, entry in read_registry().entries.items()}
    return {
        mr_id: RelationWords(actions.get(mr_id) or f"The edit {mr_id!r}", info.expectation)
        for mr_id, info in comparison.relations.items()
    }
