# A relation is flagged when its pass rate falls by more than this, and blocks when that is more than noise.
regression_threshold: 0.05

# Deltas are also reported by label, by length and by data set. To add a column of the sources:
# slices:
#   domain: {}

# Each profile is a gate in dvc.yaml: `make ci PROFILE=release-full`.
profiles:
  pr-fast:
    looks: [100, 200, 400, 800]
  release-full:
    search: {budget: 10000} # the default of 100,000 takes this model a quarter of an hour on two cores
