# Compresses the file $2 into $3 with the command $1, which may include options.
exec $1 <"$2" >"$3"
