# Starts the script $1 in the background, to supervise a command. _t_check is from the shell's prelude.
supervise=$1 job=$2 limit=$3; shift 3
_t_check "$1"
( umask 077; cat > "$job.in" && : > "$job.out" && : > "$job.err" ) || exit
# A shell makes its background jobs ignore some signals, which only GNU env can undo.
detach=$(command -v setsid) && env --default-signal true 2>/dev/null && detach="env --default-signal $detach"
( trap '' HUP; $detach /bin/sh -c "$supervise" sh "$job" "$limit" "$detach" "$@" < /dev/null > /dev/null 2>&1 3>&- 4>&- 5>&- 6>&- 7>&- 8>&- 9>&- & )
