#!/bin/bash
# Run on the lab host, which has no internet: gives apt a local repository in place of Debian's.
# A second run only asks whether these packages are installed, so they are empty.
set -euo pipefail
mkdir -p /srv/packages /tmp/package/DEBIAN
cd /srv/packages
for name in apparmor apt-transport-https bash-completion conntrack ebtables ipset iputils-ping ipvsadm logrotate mergerfs \
  socat software-properties-common xfsprogs; do
  printf 'Package: %s\nVersion: 9:9\nArchitecture: all\nMaintainer: a <a@example.test>\nDescription: empty\n' $name > /tmp/package/DEBIAN/control
  dpkg-deb -b /tmp/package $name.deb
  printf '%s\nFilename: ./%s.deb\nSize: %s\nSHA256: %s\n\n' "$(dpkg-deb -f $name.deb)" $name "$(wc -c < $name.deb)" \
    "$(sha256sum < $name.deb | cut -c-64)" >> Packages
done
ln -sf /bin/busybox /usr/local/bin/ping
# Several roles read the facts of the default route.
ip route replace default dev "$(ip -o -4 address show scope global | cut -d" " -f2)"
mkdir -p /etc/logrotate.d
touch /etc/logrotate.conf
rm -f /etc/apt/sources.list.d/*
echo 'deb [trusted=yes] file:/srv/packages ./' > /etc/apt/sources.list
apt-get update
