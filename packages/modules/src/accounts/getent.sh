# Prints the entries of the database $1, or only that of the key $2.
. ./lookup.sh
lookup "$@"
