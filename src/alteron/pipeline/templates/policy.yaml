# yaml-language-server: $schema=alteron.schema.json

# A relation is flagged when its pass rate falls by more than this, and blocks when that is more than noise.
regression_threshold: 0.05

# Deltas are also reported by label, by length and by data set. To add a column of the sources:
# slices:
#   domain: {}

# Each profile is a gate, and `dvc repro` runs them all. List only those that you run: DVC expects their outputs.
profiles:
  pr-fast:
    looks: [100, 200, 400, 800]
  # release-full: {}
