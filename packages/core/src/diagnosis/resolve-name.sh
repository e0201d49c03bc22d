# Looks up the host name $1. Exits with 2 if it is not found, and with 3 if no lookup tool is installed.
if command -v getent >/dev/null; then getent hosts -- "$1" || exit 2
elif command -v nslookup >/dev/null; then nslookup "$1" || exit 2
else exit 3; fi
