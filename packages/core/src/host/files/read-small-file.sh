# Defines _small, which reads the file $_p, of $_n bytes, into $_t. Up to 512 bytes, the shell's byte-by-byte `read` is
# cheaper than starting a program. It fails for a file with a NUL, which a variable cannot hold.
# shellcheck disable=SC2154 # The script that includes this one sets $_p and $_n.
_small() {
  [ "$_n" -gt 0 ] && [ "$_n" -le 512 ] || return
  _t=; while IFS= read -r _l; do _t="$_t$_l
"; done <"$_p"; _t=$_t$_l
  [ ${#_t} = "$_n" ]
}
