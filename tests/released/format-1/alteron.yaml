regression_threshold: 0.04
relations:
  thanks: {severity: hard-fail, tolerance: 0.2}
guards:
  accuracy: {threshold: 0.01}
  class_recall: {threshold: 0.4}
  negative_flips: {severity: soft-warning}
slices:
  domain: {threshold: 0.1}
intended_changes:
  - {relation: capitalization, max_drop: 0.1, reason: Capitals read as shouting., candidate: v3}
profiles:
  pr-fast: {looks: [30, 60]}
  release-full: {require_evidence: false, sample_size: 500, mr_ids: [capitalization]}
