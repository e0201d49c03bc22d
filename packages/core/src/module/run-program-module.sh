# Splits stdin into $2 bytes of arguments and $3 bytes of the program named $1, and runs the program with the
# interpreter in the remaining words.
. ../host/files/with-temporary-folder.sh
program=$folder/module-$1
cat >"$folder/all" && head -c "$2" "$folder/all" >"$folder/args" && tail -c "+$(($2 + 1))" "$folder/all" >"$program" || exit
# shellcheck disable=SC2046 # Splitting drops the spaces that some versions of wc print.
[ $(wc -c <"$program") -eq "$3" ] || { echo 'The module did not arrive whole.' >&2; exit 1; }
chmod 700 "$program"
shift 3
"$@" "$program" "$folder/args" </dev/null
