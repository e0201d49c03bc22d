# Prints the names that the resolver has for the host's own address. $_m is the marker that starts a section of the
# output.
# shellcheck disable=SC2154 # The script that includes this one sets $_m.
echo "${_m}names"; read -r _h </proc/sys/kernel/hostname || _h=$(uname -n)
if command -v getent >/dev/null; then
  _a=$(getent ahosts "$_h") && getent hosts "${_a%% *}"
  # A name that is not found gives 2. The getent of a BSD may have no ahosts.
  case $? in 0 | 2) ;; *) [ ! -r /proc/sys/kernel/hostname ] || echo "${_m}broken-getent" ;; esac
else
  echo "- $(hostname -f)"
fi
