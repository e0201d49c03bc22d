rm -f -- "$1" "$1.out" "$1.err" "$1.exit" "$1.late"
