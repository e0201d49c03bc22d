# Prints the paths that match each argument, each followed by a NUL. With IFS empty, an unquoted word is globbed but not
# split.
IFS=; for pattern; do for path in $pattern; do
  if [ -e "$path" ] || [ -L "$path" ]; then printf '%s\0' "$path"; fi
done; done
