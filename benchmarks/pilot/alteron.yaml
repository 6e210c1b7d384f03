# These benchmarks compare rules on the paper's relations and accuracy. benchmarks/subtle measures the rest.
search: false
guards:
  subgroups: {severity: soft-warning}
  serving: {severity: soft-warning}
  class_recall: {threshold: 0.5}
  class_precision: {severity: soft-warning}

# The paper's rule, beside the built-in pr-fast and release-full.
profiles:
  paper-full: {require_evidence: false}
  paper-fast: {require_evidence: false, sample_size: 100}
