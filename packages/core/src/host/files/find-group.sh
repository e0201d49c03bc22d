# Defines `_find_group NAME`, which prints the group's entry, or nothing if there is none. It fails if it cannot tell.
_find_group() {
  case $1 in -*) return 0 ;; esac
  if command -v getent >/dev/null; then
    getent group "$1"
    case $? in 0 | 2) ;; *) echo "getent could not look up the group $1." >&2; return 1 ;; esac
  elif command -v dscacheutil >/dev/null; then
    _l=$(dscacheutil -q group -a name "$1") || return
    case $_l in *'gid: '*) printf '::%s\n' "${_l#*gid: }" ;; esac
  else
    while IFS= read -r _l; do case $_l in "$1":*) printf '%s\n' "$_l" ;; esac; done </etc/group
  fi
}
