# Starts a script that stages files. The staged file $_t is removed however the script ends, except by SIGKILL or a
# crash. `_sweep DIRECTORY` removes what those left: a staged file's name holds the host name, since machines may share
# the directory, and the shell's process id. Its last part also names the directory, if any, in which that shell
# staged many files together.
_t=; trap '[ -z "$_t" ] || rm -f "$_t"' EXIT; trap 'exit 1' HUP INT PIPE TERM
_h=; { read -r _h </proc/sys/kernel/hostname; } 2>/dev/null; _h=.tsible-${_h%%[./]*}_
_sweep() {
  [ -d /proc/$$ ] || return 0
  for _s in "$1/$_h"*-*; do
    _p=${_s##*/"$_h"}
    [ -d "/proc/${_p%%-*}" ] || { [ ! -e "$_s" ] && [ ! -L "$_s" ]; } ||
      { rm -rf "$1/.tsible-${_s##*-}.d"; rm -f "$_s"; } 2>/dev/null
  done
}
