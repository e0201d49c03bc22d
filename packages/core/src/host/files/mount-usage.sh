# Defines `_usage SECONDS`, which prints the size and free space of each mount. A dead server would hang `stat`, so
# mounts that are not on a device are measured separately, with a timeout.
# shellcheck disable=SC2013,SC2086 # IFS is a newline and globbing is off, so these split into lines.
_usage() (
  _limit=$1; shift; set -f; _local=; _remote=; IFS='
'
  for _l in $(grep -e '^/' -e '^[^ ]*:/' /proc/mounts); do
    _p=${_l#* }; _p=${_p%% *}
    case $_p in *\\*) _p=$(printf %b "$(printf %s "$_p" | sed 's/\\/\\0/g')");; esac
    case $_l in /dev/*) _local=$_local$_p$IFS;; *) _remote=$_remote$_p$IFS;; esac
  done
  [ -z "$_local" ] || stat -fc '%s %S %b %a %c %d %n' $_local
  [ -z "$_remote" ] || timeout -s KILL "$_limit" stat -fc '%s %S %b %a %c %d %n' $_remote
)
