#!/bin/bash
# Writes, in the working directory, the archives and checksums that the Prometheus roles download.
set -euo pipefail
apt-get download -qq prometheus-node-exporter prometheus-alertmanager
for package in *.deb; do dpkg-deb -x "$package" debian; done
mkdir node_exporter alertmanager
mv debian/usr/bin/prometheus-node-exporter node_exporter/node_exporter
mv debian/usr/bin/prometheus-alertmanager alertmanager/alertmanager
mv debian/usr/bin/amtool alertmanager
for name in node_exporter alertmanager; do tar czf $name.tar.gz $name; done
sha256sum -- *.tar.gz > sha256sums.txt
