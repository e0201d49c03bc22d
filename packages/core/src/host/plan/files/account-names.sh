# Prints the name of the uid $1, a NUL, and the entry of the gid $2. Each is empty if the id has no name.
id -un -- "$1" 2>/dev/null
printf '\0'
if command -v getent >/dev/null; then getent group "$2"; else grep "^[^:]*:[^:]*:$2:" /etc/group; fi
exit 0
