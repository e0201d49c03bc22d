# Runs the init script $1 with the remaining arguments.
. ./sysv-control.sh
control "$@"
