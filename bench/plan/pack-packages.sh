#!/bin/bash
# Writes, in the working directory, an apt repository of the named packages and of all that this machine lacks for them.
set -euo pipefail
mkdir partial
apt-get install -qq --download-only --reinstall -o Debug::NoLocking=true -o "Dir::Cache::archives=$PWD" "$@"
for package in *.deb; do
  # apt would decode the %3a that stands for an epoch's colon.
  file=${package%%_*}.deb
  mv "$package" "$file"
  dpkg-deb --field "$file"
  printf 'Filename: ./%s\nSize: %s\nSHA256: %s\n\n' "$file" "$(wc -c < "$file")" "$(sha256sum < "$file" | cut -c-64)"
done > Packages
