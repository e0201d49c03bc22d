#!/bin/bash
# Run on the lab host, which has no internet: `prepare.sh REPOSITORY PACKAGE...` gives apt that repository, and purges the packages.
set -euo pipefail
[ -d /run/lab-written ] || { echo 'prepare.sh: only a lab host may run this' >&2; exit 1; }
# Container images turn off apt's binary cache, which even a query may write.
rm -f /etc/apt/apt.conf.d/docker-clean
cp -r "$1" /srv/packages
echo 'deb [trusted=yes] file:/srv/packages ./' > /etc/apt/sources.list
apt-get update < /dev/null
DEBIAN_FRONTEND=noninteractive apt-get purge -y "${@:2}" < /dev/null
rm -f /var/cache/apt/*.bin
