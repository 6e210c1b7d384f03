name: Alteron

on:
  pull_request:
  # A pull request can read only the caches of its own branch and of the default one.
  push:
    branches: [main, master]
  workflow_dispatch:

permissions:
  contents: read

env:
  # Where pip gets Alteron: a git URL with a commit, or the URL of a wheel.
  ALTERON_SOURCE: __SOURCE__
  # What the models need, of hf, onnx, sklearn and openai, with commas between. Other packages go in requirements.txt.
  ALTERON_EXTRAS: __EXTRAS__
  PROFILE: __PROFILE__

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
        working-directory: __FOLDER__
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false

      - uses: actions/setup-python@v6
        with:
          python-version: __PYTHON__

      - name: Cache pip
        uses: actions/cache@v5
        with:
          path: ~/.cache/pip
          key: alteron-pip-${{ hashFiles('.github/workflows/alteron*.yml', '__PREFIX__requirements.txt') }}
          restore-keys: alteron-pip-

      - name: Cache Hugging Face
        uses: actions/cache@v5
        with:
          path: ~/.cache/huggingface/hub
          key: alteron-hf-${{ hashFiles('__PREFIX__params.yaml', '__PREFIX__models/*/model.yaml') }}
          restore-keys: alteron-hf-

      - name: Cache predictions
        uses: actions/cache@v5
        with:
          path: ~/.cache/alteron
          key: alteron-predictions-${{ github.sha }}
          restore-keys: alteron-predictions-

      - name: Cache DVC
        uses: actions/cache@v5
        with:
          path: __DVC_CACHE__
          key: alteron-dvc-${{ hashFiles('__PREFIX__dvc.lock') }}-${{ github.sha }}
          restore-keys: |
            alteron-dvc-${{ hashFiles('__PREFIX__dvc.lock') }}-
            alteron-dvc-

      - name: Install
        run: |
          if [ -z "$ALTERON_SOURCE" ]; then
            echo "::error::Set the repository variable ALTERON_SOURCE to Alteron's git URL, as git+https://HOST/PATH@COMMIT."
            exit 2
          fi
          wanted=("alteron${ALTERON_EXTRAS:+[$ALTERON_EXTRAS]} @ $ALTERON_SOURCE")
          if [ -f requirements.txt ]; then wanted+=(-r requirements.txt); fi
          python -m pip install "${wanted[@]}"
          alteron setup

      # Give this step an `env:` with the secrets of the DVC remote and of any remote model.
      - name: Gate
        run: |
          stored() {
            if [ -n "$(dvc remote list)" ]; then
              dvc pull --allow-missing --with-deps "diff@$PROFILE"
            else
              dvc checkout --allow-missing --with-deps "diff@$PROFILE"
            fi
          }
          reports="reports/$PROFILE"
          status=0
          resume=$(python -c "import uuid; print(uuid.uuid4())")
          echo "::stop-commands::$resume" # the log quotes examples, which the runner must not obey
          if stored && dvc repro "diff@$PROFILE"; then
            alteron gate --report-dir "$reports" || status=$?
            if grep -q "\"exit_code\": $status," "$reports/ci_summary.json"; then # else the gate refused the report
              cat "$reports/report.md" >> "$GITHUB_STEP_SUMMARY"
            fi
          else
            status=2
            rm -rf "$reports" # they are from an earlier run
            echo "No verdict: the pipeline failed. The log of the step Gate has the error." | tee -a "$GITHUB_STEP_SUMMARY"
          fi
          echo "::$resume::"
          exit "$status" # 0 passed, 1 blocked, 2 no verdict

      - name: Upload the reports
        if: always()
        uses: actions/upload-artifact@v6
        with:
          name: alteron-reports
          path: __REPORTS__
          if-no-files-found: ignore
