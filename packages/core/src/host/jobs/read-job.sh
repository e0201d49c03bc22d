# Prints a line that says how the job $1 ended, which is empty while it runs; then its record; then its output.
[ -f "$1" ] || exit 3
if [ -f "$1.exit" ]; then
  read -r ending < "$1.exit"
  [ -f "$1.late" ] && ending="$ending late"
  printf '%s\n' "$ending"; cat -- "$1"; echo; cat -- "$1.out"; cat -- "$1.err" >&2
else
  echo; cat -- "$1"; echo
fi
