# If the init script $1 exists, prints whether it is enabled, and the exit code and output of its `status`.
. ./sysv-control.sh
[ -x "/etc/init.d/$1" ] || exit 0
enabled=no
for link in /etc/rc[2345].d/S[0-9][0-9]"$1"; do [ -L "$link" ] && enabled=yes; done
output=$(control "$1" status 2>&1)
printf '%s %s\n%s\n' "$enabled" "$?" "$output"
