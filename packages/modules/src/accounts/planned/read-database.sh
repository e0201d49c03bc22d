# Prints the entry of the key $3 in the database $1, and then the whole database if $2 is not empty.
. ../lookup.sh
[ $# -lt 3 ] || or_absent lookup "$1" "$3"
[ -z "$2" ] || or_absent lookup "$1"
