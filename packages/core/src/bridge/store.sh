# Writes standard input to the private file $1, and fails unless it has $2 bytes.
umask 077
cat >"$1" && [ "$(wc -c <"$1")" -eq "$2" ]
