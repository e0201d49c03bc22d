# Writes a tar archive to $1 through the command $2. The pipe would hide a failure of tar, so that is recorded in a
# file.
out=$1 filter=$2; shift 2
{ tar -cf - --no-recursion "$@" || : >"$out.failed"; } | $filter >"$out" && [ ! -e "$out.failed" ]
