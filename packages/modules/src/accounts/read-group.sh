# Prints the entry of the group named $1.
. ./lookup.sh
or_absent lookup_name group "$1"
