# Defines `lookup DATABASE [KEY...]`, which exits as getent does. Where there is no getent, as under busybox, it reads
# the account files. `lookup_name DATABASE NAME` does not take digits for an id. With `or_absent` in front, either
# prints nothing for a missing key, and ends the script if the look-up itself failed.
lookup() {
  database=$1
  shift
  # Alpine's getent does not know `--`, and no account's name starts with a hyphen.
  case $database in -*) return 1 ;; esac
  if [ $# -gt 1 ]; then
    # It also stops at the first key that is missing.
    for key; do lookup "$database" "$key" || [ $? = 2 ] || return 1; done
    return
  fi
  case ${1-} in -*) return 2 ;; esac
  if command -v getent >/dev/null; then getent "$database" "$@"; return; fi
  case $database in passwd|group|shadow|gshadow) ;; *) echo 'getent is not installed.' >&2; return 127 ;; esac
  # A Mac's account files lack its real users.
  if command -v dscacheutil >/dev/null; then echo 'getent is not installed.' >&2; return 127; fi
  [ -r "/etc/$database" ] || return 2
  while IFS= read -r entry || [ -n "$entry" ]; do
    id=${entry#*:*:}
    case $#:${1-} in
      0:) printf '%s\n' "$entry"; continue ;;
      *[!0-9:]*) [ "${entry%%:*}" = "$1" ] || continue ;;
      *) [ "${id%%:*}" = "$1" ] || continue ;;
    esac
    printf '%s\n' "$entry"
    return
  done <"/etc/$database"
  [ $# = 0 ] || return 2
}
lookup_name() {
  case $2 in *[!0-9]* | '') lookup "$@"; return ;; esac
  entries=$(lookup "$1") || return
  case "
$entries" in *"
$2:"*) printf '%s\n' "$entries" | grep "^$2:" ;; *) return 2 ;; esac
}
or_absent() {
  "$@"
  case $? in 0 | 2) ;; *) echo "getent could not read the database $2." >&2; exit 1 ;; esac
}
