# Prints, separated by NULs: the cache's time, the clock if $1 is set, apt's marks for the headers in $2, and the status
# of the remaining arguments. dpkg itself is queried too, since its architecture is the host's. dpkg-query exits with 1
# for an unknown name.
stamp=/var/lib/apt/periodic/update-success-stamp
[ -e $stamp ] || stamp=/var/lib/apt/lists
date -r $stamp +%s.%N 2>/dev/null
printf '\0'
[ -z "$1" ] || date +%s
printf '\0'
marks=/var/lib/apt/extended_states
[ -z "$2" ] || [ ! -r $marks ] || grep -xF -A2 -e "$2" $marks || [ $? = 1 ] || exit 2
printf '\0'
shift 2
[ $# = 0 ] || exec dpkg-query -W -f '${Package} ${Architecture} ${Version} ${Status}\n' -- dpkg "$@"
