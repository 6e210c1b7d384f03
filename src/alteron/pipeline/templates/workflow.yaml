name: Alteron

# No `paths` here: a required check stays pending when its workflow is filtered out. See ALTERON_PATHS.
on:
  pull_request:
  # A pull request can read only the caches of its own branch and of the default one.
  push:
    branches: [main, master]
  workflow_dispatch:

permissions:
  contents: read

env:
  __SETTINGS__

jobs:
  gate:
    name: __NAME__
    runs-on: ubuntu-latest
    timeout-minutes: 60
    outputs:
      artifact: ${{ steps.upload.outputs.artifact-id }}
    defaults:
      run:
        shell: bash
        working-directory: __FOLDER__
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
          fetch-depth: 20 # to reach the commit that the next step compares with

      - name: Look for changes
        id: changes
        env:
          BASE: ${{ github.event.pull_request.base.sha || github.event.before }}
        run: |
          base="$BASE"
          __CHANGES__
          echo "skip=$skip" >> "$GITHUB_OUTPUT"

      - uses: actions/setup-python@v6
        if: steps.changes.outputs.skip != 'true'
        with:
          python-version: "__PYTHON__"

      - name: Cache pip
        if: steps.changes.outputs.skip != 'true'
        uses: actions/cache@v5
        with:
          path: ~/.cache/pip
          key: __NAME__/pip-${{ hashFiles('.github/workflows/__NAME__.yml', '__PREFIX__requirements.txt') }}
          restore-keys: __NAME__/pip-

      - name: Cache Hugging Face
        if: steps.changes.outputs.skip != 'true'
        uses: actions/cache@v5
        with:
          path: ~/.cache/huggingface/hub
          key: __NAME__/hf-${{ hashFiles('__PREFIX__params.yaml', '__PREFIX__models/*/model.yaml') }}
          restore-keys: __NAME__/hf-

      - name: Cache predictions
        if: steps.changes.outputs.skip != 'true'
        uses: actions/cache@v5
        with:
          path: ~/.cache/alteron
          key: __NAME__/predictions-${{ github.sha }}
          restore-keys: __NAME__/predictions-

      - name: Cache DVC
        if: steps.changes.outputs.skip != 'true'
        uses: actions/cache@v5
        with:
          path: __DVC_CACHE__
          key: __NAME__/dvc-${{ hashFiles('__PREFIX__dvc.lock') }}-${{ github.sha }}
          restore-keys: |
            __NAME__/dvc-${{ hashFiles('__PREFIX__dvc.lock') }}-
            __NAME__/dvc-

      - name: Install
        if: steps.changes.outputs.skip != 'true'
        run: |
          __INSTALL__

      # Give this step an `env:` with the secrets of the DVC remote and of any remote model.
      - name: Gate
        if: steps.changes.outputs.skip != 'true'
        run: |
          resume=$(python -c "import uuid; print(uuid.uuid4())")
          echo "::stop-commands::$resume" # the log quotes examples, which the runner must not obey
          __GATE__
          cat "$reports/report.md" >> "$GITHUB_STEP_SUMMARY"
          echo "::$resume::"
          exit "$status" # 0 passed, 1 blocked, 2 no verdict

      - name: Upload the reports
        id: upload
        if: always()
        uses: actions/upload-artifact@v6
        with:
          name: alteron-reports
          path: __REPORTS__
          if-no-files-found: ignore
          overwrite: true

  # Only this job may write. It checks nothing out, and reads the report as text.
  comment:
    name: __NAME__ comment
    needs: gate
    if: always() && github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 5
    continue-on-error: true
    permissions:
      pull-requests: write
    steps:
      # By id, since the name could find the report of an earlier attempt.
      - uses: actions/download-artifact@v7
        if: needs.gate.outputs.artifact != ''
        continue-on-error: true
        with:
          artifact-ids: ${{ needs.gate.outputs.artifact }}
          path: reports

      - name: Comment
        shell: bash
        env:
          HOST: github
          NAME: __NAME__
          REPORTS: reports
          API: ${{ github.api_url }}
          TOKEN: ${{ github.token }}
          PROJECT: ${{ github.repository }}
          NUMBER: ${{ github.event.pull_request.number }}
          COMMIT: ${{ github.event.pull_request.head.sha }}
          RUN: ${{ github.server_url }}/${{ github.repository }}/actions/runs/${{ github.run_id }}
        run: |
          python3 -I - << 'END'
          __COMMENT__
          END
