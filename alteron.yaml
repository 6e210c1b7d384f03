# A relation is flagged when its pass rate falls by more than this.
regression_threshold: 0.05

# Each profile is a gate in dvc.yaml: `make ci PROFILE=release-full`.
profiles:
  pr-fast:
    sample_size: 100
  release-full: {}
