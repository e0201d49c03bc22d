# Prints the host's CPU, the path of the program $1, and its first 20 bytes.
path=$(command -v -- "$1") || exit; uname -m; printf "%s\n" "$path"; head -c 20 -- "$path"
