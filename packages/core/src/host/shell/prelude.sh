# The functions that requests call. It is sent with a shell's first request. Each request sets _t_marker.
# shellcheck disable=SC2154

# The shell's own messages are dropped, because bash quotes the command in them. Descriptor 4 is the channel's stderr.
exec 4>&2 2>/dev/null
_t_say() { printf '%s%s;' "$_t_marker" "$1"; }
_t_end() { _t_say "end $1"; _t_say end >&4; }

# After a failed exec, the shell's 126 or 127 looks like the program's own exit code, so the kernel's checks are made
# first. The shell would also run a text file with no #! line, which the kernel refuses.
_t_refuse() { _t_say "refused $1 $2" >&2; exit 1; }
_t_cd() { cd -P "$1" 2>/dev/null || { [ -e "$1" ] && _t_refuse cwd 13; _t_refuse cwd 2; }; }
_t_runnable() { _t_file=$1; [ -e "$1" ] && _t_errno=13 && [ -f "$1" ] && [ -x "$1" ]; }
_t_find() {
  case $1 in */*) _t_runnable "$1"; return ;; '') return 1 ;; esac
  _t_rest=$PATH:
  while [ -n "$_t_rest" ]; do
    _t_folder=${_t_rest%%:*} _t_rest=${_t_rest#*:}
    _t_runnable "${_t_folder:-.}/$1" && return
  done
  return 1
}
_t_format() {
  case $_t_file in /bin/*|/sbin/*|/usr/bin/*|/usr/sbin/*) return ;; esac
  [ -r "$_t_file" ] || return 0
  IFS= read -r _t_line <"$_t_file"
  case $_t_line in
    '#!/'*|'#! /'*) _t_line=/${_t_line#*/}; [ -e "${_t_line%%[[:blank:]]*}" ] || _t_refuse program 2 ;;
    '#!'*|MZ*|PK*|[![:print:]]*) ;;
    *) _t_refuse program 8 ;;
  esac
}
_t_check() { _t_errno=2; _t_find "$1" || _t_refuse program $_t_errno; _t_format; }
_t_exec() { _t_check "$1"; exec "$@"; }

# _t_piped runs _t_job with a new pipe for each output, which costs seven forks. A shell prints a notice only for a
# child that a signal ended, which tells a signal from an exit code above 128. The status is sent at once, because a
# daemon may keep the pipes open. The 255 is used only if the watcher was killed before it sent a status.
_t_report() {
  _t_how=
  while read -r _t_line; do
    case $_t_line in
      "$_t_marker "*) _t_exit="exit ${_t_line#* } $_t_how"; _t_say "$_t_exit" >&5; _t_say "$_t_exit" >&6; return ;;
    esac
    _t_how=signal
  done
}
_t_watch() { { (_t_job) >&5 2>&6 3>&- 5>&- 6>&-; echo "$_t_marker $?"; } 2>&1 | _t_report; }
_t_piped() { { _t_watch 6>&1 4>&- | cat >&4 5>&-; } 5>&1 | cat; return 255; }

. ./relays.sh

# Raw input that is left unread would be run as commands. So it is drained, and the shell dies if that fails.
_t_receive() { head -c "$1" || kill -9 $$; }
_t_drain() { cat >/dev/null; return "$1"; }
