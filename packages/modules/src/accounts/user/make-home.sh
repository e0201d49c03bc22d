# Creates a home directory from a skeleton. Root owns it until it is filled, so its user cannot plant links that the
# copy would follow.
set -e
home=$1 owner=$2 skeleton=$3 mask=$4 mode=
[ ! -r /etc/login.defs ] || while read -r key value _; do
  case $key in HOME_MODE) mode=$value ;; UMASK) mask=${mask:-$value} ;; esac
done </etc/login.defs
mkdir -p -- "$(dirname -- "$home")"
mkdir -m 700 -- "$home"
[ ! -d "$skeleton" ] || cp -RPp -- "$skeleton/." "$home"
chmod -- "${mode:-$(printf %o $((0777 & ~0${mask:-22})))}" "$home"
chown -Rh -- "$owner" "$home"
! command -v restorecon >/dev/null || restorecon -R -- "$home"
