# Prints the passwd entry of the user $1.
. ../lookup.sh
or_absent lookup passwd "$1"
