# The paper's rule, beside the built-in pr-fast and release-full.
profiles:
  paper-full: {require_evidence: false}
  paper-fast: {require_evidence: false, sample_size: 100}
