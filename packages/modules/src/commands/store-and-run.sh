# Stores stdin as $1 in a private directory. If all $2 bytes arrived, the shell $4 runs the command line $3 with that
# file as $0.
. ../../../core/src/host/files/with-temporary-folder.sh
command -p cat >"$folder/$1" && command -p chmod 700 "$folder/$1" || exit
# shellcheck disable=SC2046 # Splitting drops the spaces that some versions of wc print.
[ $(command -p wc -c <"$folder/$1") -eq "$2" ] || { echo 'The script did not arrive whole.' >&2; exit 1; }
"$4" -c "$3" "$folder/$1" </dev/null
