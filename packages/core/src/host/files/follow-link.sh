# If $_p is a link, prints the stat line of its target in the format $_f, or why it has none. $_m is the marker that
# starts a section of the output.
# shellcheck disable=SC2154 # The script that includes this one sets $_p, $_f and $_m.
# shellcheck disable=SC2069 # Only the error message of stat is wanted.
if [ -L "$_p" ] && [ -e "$_p" ]; then
    _s=$(stat -Lc "$_f" "$_p") || exit; _seen=$_seen$_s; printf '%sfollowed\n%s' "$_m" "$_s"
  elif [ -L "$_p" ]; then echo "${_m}link-fault"; stat -L "$_p" 2>&1 >/dev/null
  fi
