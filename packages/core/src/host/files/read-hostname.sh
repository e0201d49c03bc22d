# Sets $_machine to the host name, without starting a process.
_machine=; { read -r _machine </proc/sys/kernel/hostname; } 2>/dev/null
