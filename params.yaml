# Each version is a folder in models/.
baseline: &baseline v1
candidate: v2-8bit
# This follows the baseline. Name a version instead to pin it, and slow drift from it will block.
reference: *baseline

# Made from everything in data/sources.
corpus:
  task: sentiment
  mr_ids: [paper]
  seed: 42
