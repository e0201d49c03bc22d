# Runs a command under a time limit, and records its exit code and duration. $detach gives it a process group of its
# own where it can, so that the limit also reaches its children.
job=$1 limit=$2 detach=$3; shift 3
exec 3< "$job.in"; rm -f -- "$job.in"
began=$(date +%s)
$detach "$@" <&3 3<&- >> "$job.out" 2>> "$job.err" &
pid=$!
( sleep "$limit" & trap 'kill $!; exit' TERM; wait; : > "$job.late"; kill -KILL "-$pid" || kill -KILL "$pid" ) &
watchdog=$!
wait "$pid"; rc=$?
kill "$watchdog"
echo "$rc $(( $(date +%s) - began ))" > "$job.ending" && mv -f -- "$job.ending" "$job.exit"
