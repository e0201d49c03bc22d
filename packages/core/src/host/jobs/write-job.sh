# Replaces the job record $1 with standard input.
umask 077
mkdir -p -- "${1%/*}" && cat > "$1.new" && mv -f -- "$1.new" "$1"
