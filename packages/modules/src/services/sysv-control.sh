# Defines `control NAME ARGUMENT...`, which runs an init script. `service` gives it a clean environment, as at boot.
control() {
  name=$1; shift
  if command -v service >/dev/null; then service "$name" "$@"; else "/etc/init.d/$name" "$@"; fi
}
