# Each version is a folder in models/.
baseline: &baseline v2
candidate: v3
# This follows the baseline. Name a version instead to pin it, and slow drift from it will block.
reference: *baseline

# Made from everything in data/sources.
corpus:
  task: sentiment
  mr_ids: [capitalization, house]
  seed: 42
  must_pass: data/sources/incidents.csv
