# Prints `creates` if $2 exists, or else `removes` if $3 does not. They are globs if $1 is `yes`. A glob that matches
# nothing expands to itself, and must not then be taken for a name.
IFS=
exists() {
  case $globs$1 in
    yes*[*?]*|yes*\[*\]*) for path in $1; do [ "$path" != "$1" ] && { [ -e "$path" ] || [ -L "$path" ]; } && return; done; false ;;
    *) [ -e "$1" ] || [ -L "$1" ] ;;
  esac
}
globs=$1
if [ -n "$2" ] && exists "$2"; then printf creates; elif [ -n "$3" ] && ! exists "$3"; then printf removes; fi
