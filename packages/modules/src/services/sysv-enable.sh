# Enables or disables the init script $1 at boot. $2 is `enable` or `disable`.
if command -v update-rc.d >/dev/null; then update-rc.d "$1" defaults && update-rc.d "$1" "$2"
elif ! command -v chkconfig >/dev/null; then echo 'Neither update-rc.d nor chkconfig is installed.' >&2; exit 1
elif [ "$2" = enable ]; then chkconfig --add "$1" && chkconfig "$1" on
else chkconfig "$1" off
fi
