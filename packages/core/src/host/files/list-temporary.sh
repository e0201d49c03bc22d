# Defines `_list_temporary DIRECTORY...`, which prints a section for each of this user's temporary directories, with its
# owners and whether its session has ended. It starts no process. $_m is the marker that starts a section of the output.
# shellcheck disable=SC2154 # The script that includes this one sets $_m.
. ./read-hostname.sh
_list_temporary() {
  for _d; do
    # shellcheck disable=SC3067,SC2015 # dash, bash and busybox all have -O. Any failed test skips the directory.
    [ -O "$_d" ] && [ ! -L "$_d" ] && { read -r _l _session _controller <"$_d/.owner"; } 2>/dev/null || continue
    if [ "$_l" = "$_machine" ] && [ "$_session" != 0 ] && [ ! -d "/proc/$_session" ]; then _l=ended; else _l=open; fi
    printf '%stemporary\n%s\n%s' "$_m" "$_l $_controller" "$_d"
  done
  :
}
