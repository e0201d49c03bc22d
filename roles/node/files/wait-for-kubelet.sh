#!/bin/sh
# Waits until a kubelet that has just been restarted works, or prints why it does not.
#
#   wait-for-kubelet.sh SECONDS NODE True|any KUBECTL...
#
# A node still counts as Ready for most of a minute after its kubelet has died. So this also waits until the same process
# has renewed the node's lease, late enough to have reported its status first.
deadline=$(($(date +%s) + $1)) node=$2 wanted=$3
shift 3
process=
while :; do
  current=$(systemctl show --property=MainPID --value kubelet)
  [ "$current" = "$process" ] || process=$current since=$(date +%s)
  if [ "$process" = 0 ]; then
    reason='the kubelet keeps exiting'
  elif ! renewed=$("$@" get lease --namespace=kube-node-lease "$node" --output='jsonpath={.spec.renewTime}' 2>&1); then
    reason=$(echo "$renewed" | tail -n 1)
  elif [ "$(date --date="$renewed" +%s)" -lt $((since + 8)) ]; then
    reason='the kubelet has not renewed its lease'
  else
    ready=$("$@" get node "$node" --output='jsonpath={range .status.conditions[?(@.type=="Ready")]}{.status} {.message}{end}' 2>&1)
    case "$wanted $ready" in 'any '* | 'True True '*) exit 0 ;; esac
    reason="its condition Ready is $ready"
  fi
  [ "$(date +%s)" -lt "$deadline" ] || { echo "$reason"; exit 1; }
  sleep 2
done
