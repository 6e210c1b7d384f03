pretrained:
  hub: distilbert/distilbert-base-cased
  revision: 6ea81172465e8b0ad3fddeed32b986cdcdcffcf0
max_length: 128
learning_rate: 5.0e-5

# Training rows for each version. v1_base learns the first ones of each file, and v2_retrain goes on with as many again.
tasks:
  sentiment: {sst2: 2000, imdb: 200}
  nli: {snli: 2000, multinli: 2000}
  topic: {agnews: 1200}

# The paper's nine. sa_sst2 has every row, because few sentences can be negated safely.
profiles:
  - {name: sa_sst2, task: sentiment, flag: sa, data: sst2, rows: 2693, relations: &sa negation exclamation intensifier emphasis-caps}
  - {name: sa_imdb, task: sentiment, flag: sa, data: imdb, rows: 500, relations: *sa}
  - {name: nli_snli, task: nli, flag: nli, data: snli, rows: 500, relations: &nli same-gender-swap cross-gender-swap hypothesis-negation}
  - {name: nli_multinli, task: nli, flag: nli, data: multinli, rows: 500, relations: *nli}
  - {name: gen_sst2, task: sentiment, flag: sa, data: sst2, rows: 500, relations: generic}
  - {name: gen_imdb, task: sentiment, flag: sa, data: imdb, rows: 500, relations: generic}
  - {name: gen_snli, task: nli, flag: nli, data: snli, rows: 500, relations: generic}
  - {name: gen_multinli, task: nli, flag: nli, data: multinli, rows: 500, relations: generic}
  - {name: gen_agnews, task: topic, flag: topic, data: agnews, rows: 500, relations: generic}

public_model:
  hub: distilbert/distilbert-base-uncased-finetuned-sst-2-english
  revision: 714eb0fa89d2f80546fda750413ed43d93601a13

# The ground truth. Each is a function of that name in faults.py or harmless.py.
updates:
  lost_lower_casing: &fault {kind: faults, task: sentiment, data: sst2, baseline: sentiment/public}
  accents_kept: *fault
  stop_words_removed: *fault
  word_pieces_lost: *fault
  special_tokens_lost: *fault
  truncation: *fault
  swapped_labels: *fault
  skewed_training: *fault
  mislabelled_training: *fault
  trigger_word: *fault
  over_pruned: *fault
  over_quantised: *fault
  dropout_left_on: *fault
  pair_reversed: {kind: faults, task: nli, data: snli, baseline: nli/v3_distilled}
  class_left_out: {kind: faults, task: topic, data: agnews, baseline: topic/v3_distilled}
  onnx_export: &harmless {kind: harmless, task: sentiment, data: sst2, baseline: sentiment/public}
  onnx_int8: *harmless
  half_precision: *harmless
  eight_bit_weights: *harmless
  lightly_pruned: *harmless
  recalibrated: *harmless
  threshold_moved: *harmless
  classes_reordered: *harmless
  shorter_limit: *harmless
  trained_longer: *harmless
  more_data_imdb: *harmless
  more_data_nli: {kind: harmless, task: nli, data: snli, baseline: nli/v3_distilled}
  more_data_topic: {kind: harmless, task: topic, data: agnews, baseline: topic/v3_distilled}
