# Prints the MIME type of $_p. `file` is slow to start, so it is not run for a directory. $_m is the marker that starts
# a section of the output.
# shellcheck disable=SC2154 # The script that includes this one sets $_p and $_m.
if command -v file >/dev/null; then echo "${_m}mime"
    if [ -d "$_p" ] && [ ! -L "$_p" ]; then echo 'inode/directory; charset=binary'
    else file -bh --mime-type --mime-encoding "$_p" 2>/dev/null; fi
  fi
