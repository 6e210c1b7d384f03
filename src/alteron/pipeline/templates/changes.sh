# The gate is skipped only if git can show that none of the paths differs from $base.
mapfile -t paths < <(grep . <<< "$ALTERON_PATHS")
skip=false
if [ "${#paths[@]}" -gt 0 ] && [ -n "$base" ] &&
  git -C "./$(git rev-parse --show-cdup)" --literal-pathspecs diff --quiet "$base" HEAD -- "${paths[@]}" 2> /dev/null
then
  skip=true
  echo "Skipped: nothing in ALTERON_PATHS has changed."
  mkdir -p "reports/$ALTERON_PROFILE"
  echo skipped > "reports/$ALTERON_PROFILE/outcome"
fi
