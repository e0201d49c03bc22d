# Prints the entry of the group named $1.
. ./lookup.sh
lookup_name group "$1"
