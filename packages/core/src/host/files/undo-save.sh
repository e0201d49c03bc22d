# Functions that save files in $_store before a program changes them. _save makes hard links, and copies where that
# fails: across file systems, and for another user's file. _move replaces another user's file with a copy, and
# _move_back restores it if the program left the copy alone. _free checks again that paths do not exist, because an undo
# removes them.
# shellcheck disable=SC2154 # The script that includes this one sets $_store and $_overwrites.
_save() {
  ! $_overwrites && cp -al --parents "$@" "$_store/old" 2>/dev/null && return
  for _p; do
    [ -e "$_store/old/$_p" ] || [ -L "$_store/old/$_p" ] ||
      { mkdir -p "$_store/old/${_p%/*}" && cp -a "$_p" "$_store/old/$_p"; } || return
  done
}
_move() {
  for _p; do
    mkdir -p "$_store/old/${_p%/*}" "$_store/copies/${_p%/*}" && mv "$_p" "$_store/old/$_p" || return
    [ ! -r "$_store/old/$_p" ] || { cp -p "$_store/old/$_p" "$_p" && ln "$_p" "$_store/copies/$_p"; } || return
  done
}
_move_back() { for _p; do [ -e "$_p" ] && [ ! "$_p" -ef "$_store/copies/$_p" ] || mv -f "$_store/old/$_p" "$_p" || return; done; }
_free() { for _p; do [ ! -e "$_p" ] && [ ! -L "$_p" ] || { echo "$_p was made by another program just now." >&2; return 1; }; done; }
