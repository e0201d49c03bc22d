# Runs ssh until it exits or this shell's stdin closes, which also happens when the controller is killed. Then removes
# the directory $1 and kills its own process group, which includes any ProxyCommand.
folder=$1; shift
finish() { rm -rf "$folder"; kill 0; }
exec 3<&0
{ read -r _ <&3; finish; } &
"$@" </dev/null 3<&-
finish
