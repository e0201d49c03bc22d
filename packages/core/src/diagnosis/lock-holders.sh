# For each package lock that is held, prints the holder's process id, the file and the holder's name. The holder's
# arguments are left out, since they may contain a secret.
say() { read -r name <"/proc/$2/comm" && echo "$2 $1 $name"; }
for file in /var/lib/dpkg/lock-frontend /var/lib/dpkg/lock /var/lib/apt/lists/lock /var/cache/apt/archives/lock /var/lib/rpm/.rpm.lock /lib/apk/db/lock; do
  # shellcheck disable=SC2046 # Splitting puts the inode number in $1.
  set -- $(ls -di "$file") && [ $# -gt 0 ] || continue
  while read -r _ _ _ _ pid place _; do [ "${place##*:}" = "$1" ] && say "$file" "$pid"; done </proc/locks
done
for file in /run/yum.pid /var/cache/dnf/*_lock.pid /var/lib/dnf/rpmdb_lock.pid; do
  [ -s "$file" ] && say "$file" "$(cat "$file")"
done
