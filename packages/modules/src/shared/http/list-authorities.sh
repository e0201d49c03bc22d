# Prints the base64 of each certificate once, on its own line: a system keeps most of them in several files. Each
# argument is KIND:PATH. Private keys stored beside a certificate never leave the host.
for place; do
  shift
  path=${place#*:}
  case $place in
    file:*) set -- "$@" "$path" ;;
    hashed:*) set -- "$@" "$path"/????????.[0-9] ;;
    folder:*) set -- "$@" "$path"/*.pem "$path"/*.crt "$path"/*.cer ;;
  esac
done
LC_ALL=C sed -n -e '/-BEGIN CERTIFICATE-/,/-END CERTIFICATE-/p' -- "$@" 2> /dev/null | tr -d ' \r\n' | tr - '\n' | sort -u
