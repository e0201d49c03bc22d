# If OpenRC has the service $1, prints whether it is in the runlevel $2, and the exit code and output of its `status`.
rc-service --version >/dev/null || exit
rc-service --exists "$1" || exit 0
enabled=no
[ ! -e "/etc/runlevels/$2/$1" ] || enabled=yes
output=$(rc-service "$1" status 2>&1)
printf '%s %s\n%s\n' "$enabled" "$?" "$output"
