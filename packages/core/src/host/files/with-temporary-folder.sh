# Starts a script that needs the private directory $folder only while it runs. The script's shell is recorded as the
# owner. The name's prefix is the one in temporary.ts.
. ./read-hostname.sh
for folder in "${TMPDIR:-/tmp}" "$HOME" ''; do
  [ -n "$folder" ] || { echo 'Neither the temporary folder nor the home folder can be written to.' >&2; exit 1; }
  folder=$(command -p mktemp -d "$folder/.tsible-tmp-XXXXXXXX" 2>/dev/null) || continue
  echo "${_machine:-?} $$" 2>/dev/null >"$folder/.owner" && break
  command -p rm -rf "$folder"
done
trap 'command -p rm -rf "$folder"' EXIT
trap 'exit 143' HUP INT PIPE TERM
