if [ -z "$ALTERON_SOURCE" ]; then
  echo "No verdict: ALTERON_SOURCE is empty. In the CI file, set it to git+https://HOST/PATH@COMMIT or a wheel's URL."
  exit 2
fi
wanted=("alteron${ALTERON_EXTRAS:+[$ALTERON_EXTRAS]} @ $ALTERON_SOURCE")
if [ -f requirements.txt ]; then wanted+=(-r requirements.txt); fi
python -m pip install "${wanted[@]}" || exit 2
alteron setup || exit 2
