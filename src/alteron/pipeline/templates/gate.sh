reports="reports/$ALTERON_PROFILE"
target="diff@$ALTERON_PROFILE"
status=0
no_verdict() {
  status=2
  rm -rf "$reports" # they could show a pass
  mkdir -p "$reports"
  echo "No verdict: $1" | tee "$reports/report.md"
}
rm -rf "$reports" # DVC would refuse to replace what an earlier job left
failure="the pipeline failed. The job's log has the error."
if [ -z "$(dvc remote list)" ]; then
  dvc checkout --allow-missing --with-deps "$target" || status=2
elif dvc pull --allow-missing --with-deps "$target"; then
  failure="$failure If it is a missing file: a fork gets no secrets for the DVC remote." # some then look empty
else
  echo "The DVC remote could not be read. Going on with what git and the DVC cache have."
  failure="the pipeline failed, and the DVC remote could not be read. A fork gets no secrets."
  dvc remote add --quiet --local --default --force unreachable "$(mktemp -d)" || status=2 # or checkout would fail too
  dvc checkout --allow-missing --with-deps "$target" || status=2
fi
if [ "$status" = 0 ] && dvc repro "$target"; then
  alteron gate --report-dir "$reports" || status=$?
  if ! grep -q "\"exit_code\": $status," "$reports/ci_summary.json"; then
    no_verdict "the gate refused the report. The job's log says why."
  elif [ "$status" = 0 ] && [ -n "$ALTERON_PATHS" ] && ! python -m alteron.pipeline.init.path_filter; then
    no_verdict "ALTERON_PATHS lacks files that the gate depends on. The job's log names them."
  fi
else
  no_verdict "$failure"
fi
echo "$status" > "$reports/outcome"
