# Runs getent with only the name service $1.
exec getent -s "$@"
