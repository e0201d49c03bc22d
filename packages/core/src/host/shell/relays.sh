# Gives each command pipes of its own, with no fork but the command's.
#
# For each output, a relay reads two pipes in turn: one long-lived `cat 7 8 7 8 ...`. A command writes to the pipe that
# is being read, which the shell holds as descriptor 5 or 6. The shell then writes the end of the reply to the other
# pipe. The relay gets there only when the command, and every process that it left behind, has closed the first.
#
# A here-document is the only pipe that a shell can make without a fork, and /proc gives its other end. Where either
# is missing, as in bash before 5.1 or outside Linux, _t_piped runs the command.
# shellcheck disable=SC3013 # Every shell that has the rest also has -ef.

# A relay ignores SIGTERM, so that a task's `killall cat` does not cut off its own output. It ends with its pipes.
_t_relay() { trap '' TERM; exec cat "$@"; }
_t_pipes() {
  command exec 7<<E 8<<E
.
E
.
E
  [ -p /proc/self/fd/7 ] && read -r _t_line <&7 && read -r _t_line <&8 &&
    echo ok >/proc/self/fd/7 && read -r _t_line <&7 && [ "$_t_line" = ok ]
}
_t_start() {
  [ -z "$_t_unfit" ] && [ /proc/$$ -ef /proc/self ] || return
  exec 3>&- 5>&- 6>&-
  # _t_left counts the commands that this pair of relays can still serve.
  _t_unfit=yes _t_fd=7 _t_left=127
  set -- /proc/self/fd/7 /proc/self/fd/8
  while [ $# -le $_t_left ]; do set -- "$@" "$@"; done
  trap 'exec 5>&- 6>&-; wait' EXIT
  _t_pipes && command exec 3<>/proc/self/fd/7 &&
    _t_pipes && command exec 5>/proc/self/fd/7 && { _t_relay "$@" 3>&- 4>&- 5>&- & _t_out=/proc/$!/fd; } &&
    _t_pipes && command exec 6>/proc/self/fd/7 && { _t_relay "$@" >&4 3>&- 4>&- 5>&- 6>&- & _t_err=/proc/$!/fd; } &&
    _t_alive && _t_unfit=
  exec 7<&- 8<&-
  [ -z "$_t_unfit" ]
}

# It compares the pipes, because the id of a relay that was killed may belong to another process by now.
_t_alive() { [ "$_t_out/$_t_fd" -ef /proc/self/fd/5 ] && [ "$_t_err/$_t_fd" -ef /proc/self/fd/6 ]; }

_t_left=0 _t_unfit=
_t_relayed() {
  { [ $_t_left -gt 0 ] && [ -z "$_t_unfit" ] && _t_alive; } || _t_start || { _t_unfit=yes; _t_piped </dev/null; return; }
  # Descriptor 3 catches the notice that the shell prints for a child that a signal ended. With the subshell alone in
  # the braces, dash would drop its redirections.
  { (_t_job) </dev/null >&5 2>&6 3>&- 4>&- 5>&- 6>&-; _t_status=$?; } 2>&3
  _t_how=
  echo . >&3
  while read -r _t_line <&3 && [ "$_t_line" != . ]; do _t_how=signal; done
  _t_exit="exit $_t_status $_t_how"
}

# The status follows the output through each relay. The end markers are written first, so that all tend to leave in one
# packet. If a relay has died, the status bypasses it and no end marker is sent: the controller then abandons the
# shell, as it does one that a daemon holds.
_t_end_relayed() {
  [ -z "$_t_unfit" ] || { _t_end "$1"; return; }
  _t_alive || { _t_bypass; return; }
  _t_fd=$((15 - _t_fd)) _t_left=$((_t_left - 1))
  command exec 7>&5 8>&6 5>"$_t_out/$_t_fd" 6>"$_t_err/$_t_fd" || { _t_bypass; return; }
  _t_say "end $1" >&5
  _t_say end >&6
  _t_say "$_t_exit" >&7
  _t_say "$_t_exit" >&8
  exec 7>&- 8>&-
}
_t_bypass() { _t_say "$_t_exit"; _t_say "$_t_exit" >&4; }

# A relay may die with the status still in its pipe. The controller sends this to have the status repeated.
_t_probe() { [ -n "$_t_unfit" ] || _t_alive || _t_bypass; }
