# Prints the first installed program of those in $2, then a 1 or a 0 for each remaining argument: whether it is
# installed under the root $1. One rpm call is enough if all are installed. Otherwise two more cover the plain names,
# and any other spec is queried alone.
command -v rpm >/dev/null || { echo 'rpm is not installed on this host.' >&2; exit 1; }
root=$1
for program in $2; do command -v "$program" >/dev/null && break; done
# shellcheck disable=SC3013 # dash, bash and busybox all have -ef.
if [ "/usr/bin/$program" -ef /usr/bin/dnf5 ]; then echo dnf5; else echo "$program"; fi
shift 2
[ $# -gt 0 ] || exit 0
query() { rpm --root "$root" -q "$@"; }
if query --quiet -- "$@" 2>/dev/null; then for spec; do printf 1; done; exit; fi
answers=$(export LC_ALL=C; query --qf '%{NAME}\n' -- "$@" 2>&1; query --whatprovides --qf '\n' -- "$@" 2>/dev/null)
# An rpm that works has now named a missing package. One that cannot open its database calls them all missing, which is
# true only of a new install root.
broken() { printf 'rpm could not query the installed packages: %s\n' "$answers" >&2; exit 1; }
case $root:$answers in /:*'error: cannot open Packages'*) broken ;; *' is not installed'*) ;; *) broken ;; esac
said() { case "
$answers
" in *"
$1
"*) ;; *) false ;; esac; }
provided() {
  query -a --qf '[%{PROVIDENAME}\n]' | {
    # shellcheck disable=SC2254 # It is a pattern.
    while read -r name; do case $name in $1) exit 0 ;; esac; done
    exit 1
  }
}
for spec; do
  case $spec in
    /*) query --quiet --whatprovides -- "$spec" ;;
    *[*?[]*) [ -n "$(query -a -- "$spec")" ] || provided "$spec" ;;
    *) if said "package $spec is not installed" && said "no package provides $spec"; then false
       else said "$spec" || query --quiet -- "$spec" || query --quiet --whatprovides -- "$spec"; fi ;;
  esac && printf 1 || printf 0
done
