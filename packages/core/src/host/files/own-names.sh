# Prints the names that the resolver has for the host's own address. $_m is the marker that starts a section of the
# output.
# shellcheck disable=SC2154 # The script that includes this one sets $_m.
echo "${_m}names"; read -r _h </proc/sys/kernel/hostname || _h=$(uname -n)
if command -v getent >/dev/null; then _a=$(getent ahosts "$_h") && getent hosts "${_a%% *}"
else echo "- $(hostname -f)"; fi
