#!/bin/bash
# Run on the lab host: gives apt a repository with an empty package, and one that starts a service.
set -euo pipefail
mkdir -p /srv/packages /tmp/{shop-tools,gateway-server}/DEBIAN /tmp/gateway-server/usr/lib/systemd/system
cd /srv/packages
printf '[Service]\nExecStart=/bin/sleep inf\n' > /tmp/gateway-server/usr/lib/systemd/system/gateway.service
install -m 755 <(printf '#!/bin/sh\nsystemctl start gateway\n') /tmp/gateway-server/DEBIAN/postinst
for name in shop-tools gateway-server; do
  printf 'Package: %s\nVersion: 1.0\nArchitecture: all\nMaintainer: a <a@example.test>\nDescription: none\n' $name > /tmp/$name/DEBIAN/control
  dpkg-deb -b /tmp/$name $name.deb
  printf '%s\nFilename: ./%s.deb\nSize: %s\nSHA256: %s\n\n' "$(dpkg-deb -f $name.deb)" $name "$(wc -c < $name.deb)" \
    "$(sha256sum < $name.deb | cut -c-64)" >> Packages
done
# Without this setting of container images, even a query may write apt's binary cache.
rm -f /etc/apt/apt.conf.d/docker-clean
echo 'deb [trusted=yes] file:/srv/packages ./' > /etc/apt/sources.list
apt-get update
