# Functions that restore the files saved in $_store. Each sets $_whole to false on failure. A file that cannot be
# restored may be one that the program could not replace either, so it is compared. undo.ts defines _discard.
# shellcheck disable=SC2154 # The script that includes this one sets $_store and $_overwrites.
_restore() {
  for _p; do
    _old=$_store/old/$_p
    [ -e "$_old" ] || [ -L "$_old" ] || continue
    [ ! -L "$_p" ] && [ ! -L "$_old" ] && [ "$_p" -ef "$_old" ] && continue
    $_overwrites && [ -f "$_p" ] && [ ! -L "$_p" ] && [ ! -L "$_old" ] && cp -p "$_old" "$_p" && continue
    if [ -L "$_p" ] && [ -L "$_old" ] && [ "$(readlink "$_p")" = "$(readlink "$_old")" ]; then
      rm -f "$_p" 2>/dev/null || continue
    fi
    if [ -L "$_p" ] || [ -d "$_p" ]; then _discard "$_p"; fi
    mv -f "$_old" "$_p" || cmp -s "$_old" "$_p" || _whole=false
  done
}
_remake() { for _p; do [ -d "$_p" ] && [ ! -L "$_p" ] || { rm -f "$_p"; mkdir "$_p"; } || _whole=false; done; }
