# Defines `_run_scripts FILE...`, which runs each file, or prints it if it is not executable. $_m is the marker that
# starts a section of the output.
# shellcheck disable=SC2154 # The script that includes this one sets $_m.
_run_scripts() {
  for _p; do
    [ -f "$_p" ] || { [ -L "$_p" ] && [ ! -e "$_p" ]; } || continue
    printf '%sscript\n%s' "$_m" "$_p"; echo "${_m}stdout"
    { _e=$({ if [ -x "$_p" ]; then exec "$_p"; else exec cat "$_p"; fi; } 2>&1 >&3 3>&-); } 3>&1
    printf '%src\n%s' "$_m" $?; printf '%sstderr\n%s' "$_m" "$_e"
  done
}
