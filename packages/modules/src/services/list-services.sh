# Lists the services. Each listing follows a line that names it.

# The services of OpenRC and chkconfig would be missing from the lists below.
if command -v rc-status >/dev/null; then echo '#unimplemented OpenRC'; exit; fi
if command -v chkconfig >/dev/null && [ -n "$(chkconfig --list 2>/dev/null)" ]; then
  echo '#unimplemented chkconfig'
  exit
fi

list_init_scripts() {
  if command -v service >/dev/null && ! command -v chkconfig >/dev/null; then service --status-all 2>&1; fi
}

list_units() {
  echo '#units'
  systemctl list-units --no-pager --no-legend --plain --full --type service --all || return
  echo '#files'
  files=$(systemctl list-unit-files --no-pager --no-legend --full --type service --all) || return
  # Only an alias can be active without being among the units.
  printf '%s\n' "$files" | while read -r name status _; do
    state=inactive
    case $name:$status in *@.service:*) state=unknown ;; *:alias) state=$(systemctl is-active -- "$name") ;; esac
    printf '%s %s %s\n' "$name" "$status" "$state"
  done
}

# Both listings are slow, and the pipe lets them run at the same time.
list_init_scripts | {
  units=
  [ ! -d /run/systemd/system ] || units=$(list_units </dev/null) || exit
  echo '#sysv'
  cat
  printf '%s\n' "$units"
}
