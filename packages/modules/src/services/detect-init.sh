# Prints the init system. It uses only builtins, so it starts no process.
if [ -d /run/systemd/system ]; then printf systemd; elif [ -x /sbin/openrc ]; then printf openrc; else printf sysvinit; fi
