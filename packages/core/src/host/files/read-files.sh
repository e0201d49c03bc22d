# Defines `_read_files FILE...`, which prints each readable file after a line `==> FILE <==`. It starts one process.
# shellcheck disable=SC2086 # IFS is a newline and globbing is off, so $_files splits into paths.
_read_files() (
  set -f; _files=; IFS='
'
  for _p; do
    if [ -d "$_p" ] || [ ! -r "$_p" ]; then continue; fi
    case $_p in
      # Reading some of these fails, as the speed of `lo` does, and the head of uutils would stop there.
      /sys/*)
        printf '\n==> %s <==\n' "$_p"
        { _l=; while IFS= read -r _l; do printf '%s\n' "$_l"; done; printf %s "$_l"; } <"$_p" || : ;;
      *) _files=$_files$_p$IFS ;;
    esac
  done 2>/dev/null
  [ -n "$_files" ] || exit 0
  # head puts no newline before its first heading.
  [ -z "${_t_bsd-}" ] && echo && head -c 16000000 /dev/null $_files 2>/dev/null && exit
  # A file that has vanished, or that refuses to be read, counts as missing. A cat that does not work is an error.
  cat /dev/null || exit
  for _p in $_files; do printf '\n==> %s <==\n' "$_p"; cat "$_p" 2>/dev/null; done
  :
)
