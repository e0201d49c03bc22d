# Prints the arguments of a running dnsmasq, and its configuration files.
# shellcheck disable=SC2013 # Paths in /proc contain no spaces.
for name in $(grep -lx dnsmasq /proc/[0-9]*/comm); do echo running; tr '\0' '\n' <"${name%comm}cmdline"; done
cat /etc/dnsmasq.conf /etc/dnsmasq.d/*
