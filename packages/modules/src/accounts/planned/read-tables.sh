# Prints what the shadow tool $1 would go by, in sections that end in a NUL: whether it is installed, the three account
# files, and what the name services know of the uid $2 and of the groups that follow.
. ../lookup.sh
tool=$1 uid=$2
shift 2
! command -v "$tool" >/dev/null || printf yes
for file in passwd group shadow; do
  printf '\0'
  [ ! -r "/etc/$file" ] || cat "/etc/$file" || exit
done
printf '\0'
[ -z "$uid" ] || or_absent lookup passwd "$uid"
printf '\0'
[ $# = 0 ] || or_absent lookup group "$@"
