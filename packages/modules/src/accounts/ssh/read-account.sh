# Prints the passwd entry of the user $1. Busybox has no getent.
getent passwd -- "$1" 2>/dev/null || while IFS= read -r line; do
  case $line in "$1":*) printf '%s\n' "$line"; break ;; esac
done </etc/passwd
