# DVC cannot load a date as a variable or a param, so the rest of alteron.yaml is tracked as a file.
vars:
  - alteron.yaml:profiles

stages:
  fingerprint:
    desc: Hash what DVC cannot see. Fails if the candidate is absent.
    cmd: python -m alteron.stages.fingerprint
    always_changed: true
    deps:
      - models/${candidate}
    outs:
      - .fingerprints/corpus.json: {cache: false}
      - .fingerprints/candidate.json: {cache: false}
      - .fingerprints/diff.json: {cache: false}

  corpus:
    desc: Apply the relations to the labelled sources.
    cmd: python -m alteron.stages.corpus
    deps:
      - data/sources
      - mrs
      - .fingerprints/corpus.json
    params:
      - corpus
    outs:
      - data/corpus

  snapshot:
    foreach: # one stage while the two are the same
      - ${baseline}
      - ${reference}
    do:
      desc: Run an accepted version on the whole corpus.
      cmd: python -m alteron.stages.snapshot ${item}
      deps:
        - data/corpus
        - models/${item}
      outs:
        - snapshots/${item}/baseline

  candidate:
    foreach: ${profiles}
    do:
      desc: Run the new version until the profile has enough.
      cmd: python -m alteron.stages.candidate ${key}
      deps:
        - data/corpus
        - models/${candidate}
        - snapshots/${baseline}/baseline
        - snapshots/${reference}/baseline
        - .fingerprints/candidate.json
        - alteron.yaml
      outs:
        - snapshots/${candidate}/${key}

  search:
    foreach: ${profiles}
    do:
      desc: Ask both versions new questions. Without the baseline's model, only its stored probes.
      cmd: python -m alteron.stages.search ${key}
      deps:
        - data/corpus
        - models/${candidate}
        - snapshots/${baseline}/baseline
        - snapshots/${reference}/baseline
        - snapshots/${candidate}/${key}
        - .fingerprints/candidate.json
        - alteron.yaml
      outs:
        - snapshots/${candidate}/${key}.search

  diff:
    foreach: ${profiles}
    do:
      desc: Compare the snapshots and write the reports.
      cmd: python -m alteron.stages.diff ${key}
      deps:
        - data/corpus
        - snapshots/${baseline}/baseline
        - snapshots/${reference}/baseline
        - snapshots/${candidate}/${key}
        - snapshots/${candidate}/${key}.search
        - .fingerprints/diff.json
        - alteron.yaml
      outs:
        - reports/${key}/regression_report.csv
        - reports/${key}/guards.csv
        - reports/${key}/slices.csv
        - reports/${key}/fairness.csv
        - reports/${key}/drift.csv
        - reports/${key}/search.csv
        - reports/${key}/classes.csv
        - reports/${key}/changes.csv
        - reports/${key}/report.html
        - reports/${key}/report.md
        - reports/${key}/junit.xml
        - reports/${key}/ci_summary.json
      metrics:
        - reports/${key}/metrics.json: {cache: false}
      plots:
        - reports/${key}/deltas.csv:
            cache: false
            template: bar_horizontal
            x: delta
            y: measure
            x_label: Candidate minus baseline

  gate:
    foreach: ${profiles}
    do:
      desc: Print the verdict. Fails unless the candidate passed.
      cmd: python -m alteron.stages.gate ${key}
      always_changed: true
      deps:
        - reports/${key}/ci_summary.json
