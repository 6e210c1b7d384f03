# The names that programs rely on. A release may add to them, and may make a flag or a key optional. It takes none away.
# Defaults are not pinned: one that is wrong or unsafe must be free to change.
commands:
  alteron check:
    required: data --baseline --candidate --output-dir
    optional: --profile --mr-ids --text-column --label-column --no-header --encoding --labels --baseline-labels
      --candidate-labels --must-pass --language --seed --regression-threshold --config --executor --ray-address
      --baseline-python --candidate-python --siblings --no-search --unlabelled --no-labels
      --task --label-separator --separator --sheet
  alteron init:
    required: data --baseline --candidate
    optional: --mr-ids --text-column --label-column --no-header --encoding --labels --language --unlabelled --no-labels
      --ci --source --task --label-separator --separator --sheet
  alteron diff:
    required: --corpus-dir --baseline-snapshot-dir --candidate-snapshot-dir --output-dir
    optional: --reference-snapshot-dir --profile --regression-threshold --config --no-search
  alteron gate:
    required: --report-dir
  alteron explain:
    optional: --report-dir --profile --baseline --candidate --baseline-labels --candidate-labels --corpus-dir
      --baseline-python --candidate-python
      --baseline-snapshot-dir --candidate-snapshot-dir --mr-ids --budget --config
  alteron augment:
    required: train --output
    optional: --report-dir --profile --corpus-dir --mr-ids --rounds --text-column --label-column --no-header
      --encoding --labels --seed --label-separator --separator --sheet
  alteron pr:
    required: --base
    optional: --head --repo --output-dir --description --event --python --budget --llm-url --llm-model --llm-key-env
      --llm-tokens --llm-timeout --deadline
  alteron accept:
    optional: --profile --force --reason --as
  alteron history: {}
  alteron schema: {}
  alteron setup: {}
  alteron relations list:
    optional: --json
  alteron relations try:
    required: mr_id text
    optional: hypothesis --label --task --seed --language
  alteron relations keep:
    required: finding
    optional: --report-dir --profile
  alteron corpus generate:
    required: --output-dir
    optional: --sa-source --nli-source --topic-source --mr-ids --language --seed --text-column --label-column
      --no-header --encoding --labels --must-pass --config --tokenizer-loader --unlabelled --no-labels
      data --task --label-separator --separator --sheet
  alteron corpus export:
    required: --corpus-dir --output
  alteron snapshot baseline:
    required: --model-version --corpus-dir --output-dir
    optional: --model-dir --model-loader --labels --executor --ray-address --no-search
  alteron snapshot create:
    required: --model-version --corpus-dir --output-dir
    optional: --model-dir --model-loader --labels --profile --baseline-snapshot-dir --reference-snapshot-dir
      --regression-threshold --config --executor --ray-address --no-search
  alteron-ci:
    required: --corpus-dir --baseline-snapshot-dir --candidate-version --output-dir
    optional: --candidate-model-dir --model-loader --labels --reference-snapshot-dir --profile --regression-threshold
      --config --executor --ray-address --baseline --baseline-labels --baseline-python --siblings --no-search
choices: {--task: [sentiment, nli, topic, pair, multilabel, score, entities], --executor: [local, ray], --ci: [github, gitlab, none]}
many-values: --mr-ids --text-column --sa-source --nli-source --topic-source --labels --baseline-labels --candidate-labels
  --siblings --unlabelled
variables: ALTERON_CACHE_DIR ALTERON_CACHE_MB ALTERON_EXECUTOR ALTERON_PLAIN_TORCH ALTERON_RAY_ADDRESS

python:
  alteron: AlteronError Result check
  alteron.corpus: Edit Example Followup Outcome Skip find_phrases is_editable match_case phrase_pattern replaced
    words
  check: data baseline candidate
  keywords: task output_dir profile mr_ids text_column label_column no_header encoding labels baseline_labels
    candidate_labels baseline_python candidate_python must_pass language seed regression_threshold config executor
    ray_address siblings search unlabelled no_labels label_separator separator sheet
  Result: assert_passed exit_code failures fairness guards notes passed reason relations search slices verdict
    changes classes to_label seconds_per_input
  fields:
    Edit: start end replacement part
    Example: task label texts docs language
    Followup: texts edits variant
    Skip: reason
  properties: {Example: text doc is_pair, Followup: text}

relations: negation exclamation intensifier emphasis-caps negation-removed antonym diminisher opinion-added
  same-gender-swap hypothesis-negation tautology premise-distractor cross-gender-swap gender-swap name-swap
  nationality-swap religion-swap identity-added space-injection capitalization keyboard-typo char-swap char-drop
  char-repeat ocr-confusion misspelling homophone contractions numbers-as-words us-uk-spelling punctuation-drop
  punctuation-add accents curly-quotes unicode-form whitespace html-markup lookalike-characters invisible-characters
  person-swap place-swap date-swap synonym neutral-sentence greeting url-added handle-added text-speak speech-style
  order-swap entity-swap
  cjk-punctuation character-width optional-marks
sets: paper generic sentiment all default nli fairness surface meaning
profiles: pr-fast release-full

keys:
  alteron.yaml:
    required: intended_changes.max_drop intended_changes.reason
    optional: slices slices.threshold slices.severity intended_changes intended_changes.relation intended_changes.label
      intended_changes.candidate intended_changes.until regression_threshold require_evidence relations
      relations.severity relations.tolerance guards guards.accuracy guards.accuracy.threshold guards.accuracy.severity
      guards.class_recall guards.class_recall.threshold guards.class_recall.severity guards.negative_flips
      guards.negative_flips.threshold guards.negative_flips.severity profiles profiles.regression_threshold
      profiles.require_evidence profiles.relations profiles.relations.severity profiles.relations.tolerance
      profiles.guards profiles.guards.accuracy profiles.guards.accuracy.threshold profiles.guards.accuracy.severity
      profiles.guards.class_recall profiles.guards.class_recall.threshold profiles.guards.class_recall.severity
      profiles.guards.negative_flips profiles.guards.negative_flips.threshold profiles.guards.negative_flips.severity
      profiles.looks profiles.sample_size profiles.mr_ids
      guards.subgroups guards.subgroups.threshold guards.subgroups.severity profiles.guards.subgroups
      profiles.guards.subgroups.threshold profiles.guards.subgroups.severity
      collapse_threshold guards.serving guards.serving.threshold guards.serving.severity search search.enabled
      search.budget search.threshold search.severity profiles.collapse_threshold profiles.guards.serving
      profiles.guards.serving.threshold profiles.guards.serving.severity profiles.search profiles.search.enabled
      profiles.search.budget profiles.search.threshold profiles.search.severity
      guards.class_recall.classes guards.class_precision guards.class_precision.threshold guards.class_precision.classes
      guards.class_precision.severity profiles.guards.class_recall.classes profiles.guards.class_precision
      profiles.guards.class_precision.threshold profiles.guards.class_precision.classes
      profiles.guards.class_precision.severity floors floors.accuracy floors.macro_f1 floors.precision floors.recall
      floors.f1 profiles.floors profiles.floors.accuracy profiles.floors.macro_f1 profiles.floors.precision
      profiles.floors.recall profiles.floors.f1 operating_points profiles.operating_points on_undecided
      profiles.on_undecided examples
  params.yaml:
    required: baseline candidate reference corpus corpus.task
    optional: baseline_python candidate_python corpus.mr_ids corpus.language corpus.seed corpus.text_columns
      corpus.label_separator corpus.separator corpus.sheet
      corpus.label_column corpus.no_header corpus.encoding corpus.labels corpus.must_pass siblings corpus.unlabelled
      corpus.no_labels
  model.yaml:
    required: endpoint.url endpoint.request endpoint.response llm.base_url llm.model
    optional: hub loader file endpoint endpoint.headers endpoint.concurrency endpoint.timeout endpoint.retries
      endpoint.response.label endpoint.response.score endpoint.response.scores llm llm.headers llm.concurrency
      llm.timeout llm.retries llm.api_key_env llm.prompt llm.prompt_file llm.system llm.parameters predictions revision
      depends_on labels thresholds max_length batch_size force_batching trusted_types python requirements timeout
  registry.yaml:
    optional: tasks action change expectation severity implementation swap template language default needs_parse needs_entities
      edits_protected failure_modes edit edit.write edit.at edit.rewrite edit.part
