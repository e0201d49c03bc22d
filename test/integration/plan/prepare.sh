#!/bin/bash
# Run on the lab host: gives apt a repository with one empty package.
set -euo pipefail
mkdir -p /srv/packages /tmp/package/DEBIAN
cd /srv/packages
printf 'Package: shop-tools\nVersion: 1.0\nArchitecture: all\nMaintainer: a <a@example.test>\nDescription: empty\n' > /tmp/package/DEBIAN/control
dpkg-deb -b /tmp/package tools.deb
printf '%s\nFilename: ./tools.deb\nSize: %s\nSHA256: %s\n' "$(dpkg-deb -f tools.deb)" "$(wc -c < tools.deb)" "$(sha256sum < tools.deb | cut -c-64)" > Packages
# Without this setting of container images, even a query may write apt's binary cache.
rm -f /etc/apt/apt.conf.d/docker-clean
echo 'deb [trusted=yes] file:/srv/packages ./' > /etc/apt/sources.list
apt-get update
