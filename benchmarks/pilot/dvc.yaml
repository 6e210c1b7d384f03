vars:
  - versions: [v1_base, v2_retrain, v3_distilled, v4_quantized]
    transitions:
      - {name: retraining, old: v1_base, new: v2_retrain}
      - {name: distillation, old: v2_retrain, new: v3_distilled}
      - {name: quantisation, old: v3_distilled, new: v4_quantized}
    task_names: [sentiment, nli, topic]

stages:
  # What Alteron made is made again when Alteron changes. Its prediction cache spares most of the inference.
  library:
    cmd: git ls-files -z ../../src ../../mrs | xargs -0 cat | git hash-object --stdin > work/library.txt
    always_changed: true
    outs: [work/library.txt]

  train:
    foreach: ${task_names}
    do:
      cmd: python versions.py ${item} v1_base
      deps: [versions.py, classifier.py, work/public]
      params: [pretrained, max_length, learning_rate, "tasks.${item}"]
      outs: ["work/models/${item}/v1_base"]

  update:
    matrix:
      task: ${task_names}
      transition: ${transitions}
    cmd: python versions.py ${item.task} ${item.transition.new}
    deps: ["work/models/${item.task}/${item.transition.old}"]
    outs: ["work/models/${item.task}/${item.transition.new}"]

  corpus:
    matrix:
      profile: ${profiles}
    cmd:
      - python public_data.py ${item.profile.data} ${item.profile.rows} work/sources/${item.profile.name}.csv
      - >-
        alteron corpus generate --${item.profile.flag}-source work/sources/${item.profile.name}.csv
        --mr-ids ${item.profile.relations} --output-dir work/corpora/${item.profile.name}
    deps: [public_data.py, work/public, work/library.txt]
    outs: ["work/corpora/${item.profile.name}"]

  snapshot:
    matrix:
      profile: ${profiles}
      version: ${versions}
    cmd: >-
      alteron snapshot baseline --no-search --model-dir work/models/${item.profile.task}/${item.version}
      --model-version ${item.version} --corpus-dir work/corpora/${item.profile.name}
      --output-dir work/snapshots/${item.profile.name}/${item.version}
    deps:
      - work/library.txt
      - work/corpora/${item.profile.name}
      - work/models/${item.profile.task}/${item.version}
    outs: ["work/snapshots/${item.profile.name}/${item.version}"]

  report:
    matrix:
      profile: ${profiles}
      transition: ${transitions}
      rule: [paper-full, release-full]
    cmd: >-
      alteron diff --profile ${item.rule} --corpus-dir work/corpora/${item.profile.name}
      --baseline-snapshot-dir work/snapshots/${item.profile.name}/${item.transition.old}
      --candidate-snapshot-dir work/snapshots/${item.profile.name}/${item.transition.new}
      --output-dir work/reports/${item.rule}/${item.profile.name}/${item.transition.name}
    deps:
      - alteron.yaml
      - work/library.txt
      - work/snapshots/${item.profile.name}/${item.transition.old}
      - work/snapshots/${item.profile.name}/${item.transition.new}
    outs: ["work/reports/${item.rule}/${item.profile.name}/${item.transition.name}"]

  public-model:
    cmd: >-
      hf download ${public_model.hub} config.json model.safetensors tokenizer_config.json vocab.txt
      --revision ${public_model.revision} --local-dir work/models/sentiment/public
    outs: [work/models/sentiment/public]

  change:
    foreach: ${updates}
    do:
      cmd: python update.py ${item.kind} ${key} work/models/${item.baseline} work/updates/${key}
      deps: ["${item.kind}.py", surgery.py, "work/models/${item.baseline}"]
      outs: ["work/updates/${key}"]

  # Exit status 1 is a verdict, and 2 stops the run.
  check:
    foreach: ${updates}
    do:
      cmd:
        - >-
          alteron check work/public/${item.data}/eval.csv --task ${item.task} --mr-ids paper --profile pr-fast
          --baseline work/models/${item.baseline} --candidate work/updates/${key}
          --output-dir work/checks/${key}/pr-fast || [ $? = 1 ]
        - >-
          alteron diff --profile paper-fast --corpus-dir work/checks/${key}/pr-fast/corpus
          --baseline-snapshot-dir work/checks/${key}/pr-fast/snapshots/baseline
          --candidate-snapshot-dir work/checks/${key}/pr-fast/snapshots/candidate
          --output-dir work/checks/${key}/paper-fast
      deps: [alteron.yaml, work/library.txt, "work/models/${item.baseline}", "work/updates/${key}"]
      outs: ["work/checks/${key}"]
