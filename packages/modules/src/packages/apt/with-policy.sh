# Runs a command while /usr/sbin/policy-rc.d exits with $1, and then restores the original. The temporary policy defers
# to the original once this script is gone, so a crash cannot block services from starting for good.
policy=/usr/sbin/policy-rc.d
saved=$policy.tsible-saved
restore() { if [ -e $saved ] || [ -L $saved ]; then mv -f $saved $policy; else rm -f $policy; fi; }
! grep -qs tsible-saved $policy || restore || exit
[ ! -e $policy ] && [ ! -L $policy ] || mv $policy $saved || exit
trap restore EXIT
trap 'exit 143' HUP INT PIPE TERM
read -r pid _ </proc/self/stat
printf '#!/bin/sh\n[ ! -d /proc/%s ] && [ -d /proc/self ] || exit %s\n[ ! -x %s ] || exec %s "$@"\n' "$pid" "$1" $saved $saved >$policy &&
  chmod 755 $policy || exit
shift
"$@"
