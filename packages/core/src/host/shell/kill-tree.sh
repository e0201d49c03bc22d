# Kills the shell $1 and its descendants: TERM, then KILL a second later. Killing the process group would also kill
# daemons that earlier tasks started.
# shellcheck disable=SC2086 # $tree is a list of process ids.

# Prints pid:parent for every process.
processes() {
  [ -r /proc/self/stat ] || { ps -A -o pid= -o ppid= | while read -r pid parent; do echo "$pid:$parent"; done; return; }
  for file in /proc/[0-9]*/stat; do
    read -r line <"$file" || continue
    rest=${line##*) }
    rest=${rest#* }
    echo "${line%% *}:${rest%% *}"
  done
}

running() {
  for pid in $tree; do
    line=
    read -r line <"/proc/$pid/stat"
    case ${line##*) } in Z*) ;; *) kill -0 "$pid" && return ;; esac
  done
  return 1
}

# Each process is stopped as it is found, so that it cannot fork a child that would be missed.
tree=' '
grown=yes
while [ -n "$grown" ]; do
  grown=
  for pair in $(processes); do
    pid=${pair%:*}
    case " $1$tree" in
      *" $pid "*) ;;
      *" ${pair#*:} "*) kill -STOP "$pid"; tree="$tree$pid "; grown=yes ;;
    esac
  done
done
kill -KILL "$1"
kill -TERM $tree
kill -CONT $tree
# The relays ignore TERM.
for pid in $tree; do
  read -r name <"/proc/$pid/comm" && [ "$name" = cat ] && kill -KILL "$pid"
done
for _ in 1 2 3 4 5 6 7 8 9 10; do
  running || exit 0
  sleep 0.1
done
kill -KILL $tree
