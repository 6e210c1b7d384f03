# The public surface. A release may add to it, and may make a flag optional. It takes nothing away.
commands:
  alteron check:
    required: data --task --baseline --candidate --output-dir
    optional: --profile --mr-ids --text-column --label-column --no-header --encoding --labels --baseline-labels
      --candidate-labels --must-pass --language --seed --regression-threshold --config --executor --ray-address
  alteron init:
    required: data --task --baseline --candidate
    optional: --mr-ids --text-column --label-column --no-header --encoding --labels --language
  alteron diff:
    required: --corpus-dir --baseline-snapshot-dir --candidate-snapshot-dir --output-dir
    optional: --reference-snapshot-dir --profile --regression-threshold --config
  alteron gate:
    required: --report-dir
  alteron explain:
    optional: --report-dir --profile --baseline --candidate --baseline-labels --candidate-labels --corpus-dir
      --baseline-snapshot-dir --candidate-snapshot-dir --mr-ids --budget --config
  alteron augment:
    required: train --output
    optional: --report-dir --profile --corpus-dir --mr-ids --rounds --text-column --label-column --no-header
      --encoding --labels --seed
  alteron pr:
    required: --base
    optional: --head --repo --output-dir --description --event --python --budget --llm-url --llm-model --llm-key-env
      --llm-tokens --llm-timeout
  alteron accept:
    optional: --profile --force --reason
  alteron history: {}
  alteron schema: {}
  alteron setup: {}
  alteron relations list:
    optional: --json
  alteron relations try:
    required: mr_id text
    optional: hypothesis --label --task --seed
  alteron corpus generate:
    required: --output-dir
    optional: --sa-source --nli-source --topic-source --mr-ids --language --seed --text-column --label-column
      --no-header --encoding --labels --must-pass --config --tokenizer-loader
  alteron corpus export:
    required: --corpus-dir --output
  alteron snapshot baseline:
    required: --model-version --corpus-dir --output-dir
    optional: --model-dir --model-loader --labels --executor --ray-address
  alteron snapshot create:
    required: --model-version --corpus-dir --output-dir
    optional: --model-dir --model-loader --labels --profile --baseline-snapshot-dir --reference-snapshot-dir
      --regression-threshold --config --executor --ray-address
  alteron-ci:
    required: --corpus-dir --baseline-snapshot-dir --candidate-version --output-dir
    optional: --candidate-model-dir --model-loader --labels --reference-snapshot-dir --profile --regression-threshold
      --config --executor --ray-address

python:
  alteron: AlteronError Result check
  alteron.corpus: Edit Example Followup Outcome Skip
  check: data baseline candidate
  keywords:
    task: null
    output_dir: null
    profile: pr-fast
    mr_ids: null
    text_column: null
    label_column: null
    no_header: false
    encoding: null
    labels: null
    baseline_labels: null
    candidate_labels: null
    must_pass: null
    language: en
    seed: 42
    regression_threshold: null
    config: null
    executor: null
    ray_address: null
  Result: assert_passed exit_code failures fairness guards notes passed reason relations slices verdict
  fields:
    Edit: start end replacement part
    Example: task label texts docs language
    Followup: texts edits variant
    Skip: reason

relations: negation exclamation intensifier emphasis-caps negation-removed antonym diminisher opinion-added
  same-gender-swap hypothesis-negation tautology premise-distractor cross-gender-swap gender-swap name-swap
  nationality-swap religion-swap identity-added space-injection capitalization keyboard-typo char-swap char-drop
  char-repeat ocr-confusion misspelling homophone contractions numbers-as-words us-uk-spelling punctuation-drop
  punctuation-add accents curly-quotes unicode-form whitespace html-markup lookalike-characters invisible-characters
  person-swap place-swap date-swap synonym neutral-sentence greeting url-added handle-added
sets: paper generic sentiment all default nli fairness surface meaning
