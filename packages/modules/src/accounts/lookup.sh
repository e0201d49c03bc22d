# Defines `lookup DATABASE [KEY...]`, which exits as getent does. Where there is no getent, as under busybox, it reads
# the account files. `lookup_name DATABASE NAME` does not take digits for an id.
lookup() {
  if command -v getent >/dev/null; then getent -- "$@"; return; fi
  case $1 in passwd|group|shadow|gshadow) ;; *) echo 'getent is not installed.' >&2; return 127 ;; esac
  file=/etc/$1
  shift
  [ $# -gt 0 ] || { cat "$file"; return; }
  for key; do
    KEY=$key awk -F: 'BEGIN { key = ENVIRON["KEY"] "" } (key ~ /^[0-9]+$/ ? $3 : $1) == key { print; found = 1; exit }
      END { exit found ? 0 : 2 }' "$file"
  done
}
lookup_name() { case $2 in *[!0-9]* | '') lookup "$@" ;; *) lookup "$1" | grep "^$2:" ;; esac; }
