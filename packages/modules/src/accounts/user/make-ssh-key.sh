# Generates an SSH key where its user cannot reach it, and then moves it into place. With no terminal, ssh-keygen reads
# the passphrase twice from stdin.
. ../../../../core/src/host/files/with-temporary-folder.sh
set -e
file=$1 owner=$2 comment=${3:-ansible-generated on $(uname -n)}
shift 3
[ ! -L "$file" ] && [ ! -L "$file.pub" ] || { echo "$file or its .pub is a symbolic link." >&2; exit 1; }
parent=${file%/*}
[ -d "$parent" ] || { mkdir -m 700 -- "$parent"; chown -h -- "$owner" "$parent"; }
DISPLAY='' SSH_ASKPASS_REQUIRE=never ssh-keygen -q "$@" -C "$comment" -f "$folder/key"
chown -- "$owner" "$folder/key" "$folder/key.pub"
mv -f -- "$folder/key.pub" "$file.pub"
mv -f -- "$folder/key" "$file"
! command -v restorecon >/dev/null || restorecon -R -- "$parent"
