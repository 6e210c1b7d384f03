# Each version is a folder in models/.
baseline: v1
candidate: v2-8bit

# Made from every CSV file in data/sources.
corpus:
  task: sentiment
  mr_ids: [paper]
  seed: 42
