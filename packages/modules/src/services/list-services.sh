# Lists the services. Each listing follows a line that names it.

# The services of OpenRC and chkconfig would be missing from the lists below.
if command -v rc-status >/dev/null; then echo '#unimplemented OpenRC'; exit; fi
echo '#sysv'
if command -v chkconfig >/dev/null; then
  if [ -n "$(chkconfig --list 2>/dev/null)" ]; then echo '#unimplemented chkconfig'; exit; fi
elif command -v service >/dev/null; then
  service --status-all 2>&1
fi
[ -d /run/systemd/system ] || exit 0
echo '#units'
systemctl list-units --no-pager --no-legend --plain --full --type service --all || exit
echo '#files'
files=$(systemctl list-unit-files --no-pager --no-legend --full --type service --all) || exit
# Only an alias can be active without being among the units.
printf '%s\n' "$files" | while read -r name status _; do
  state=inactive
  case $name:$status in *@.service:*) state=unknown ;; *:alias) state=$(systemctl is-active -- "$name") ;; esac
  printf '%s %s %s\n' "$name" "$status" "$state"
done
