#!/bin/bash
# Run on the lab host: puts everything that tasks.yml manages into a state that differs from what it asks for.
set -euo pipefail
rm -rf /srv/t /etc/cron.d/demo /home/guarded/.ssh
mkdir -p /srv/t/{tree/sub,parts,unpacked,unzipped,owned/sub,gone/sub}
cd /srv/t
for name in small lines block replaced mode gone/sub/file tree/sub/a parts/1 parts/2 owned/sub/file guard; do echo old > $name; done
head -c 300000 /dev/zero > large
cp large tree/large
echo old > tree/large.txt
printf '[s]\no = old\n' > settings.ini
ln -s small link
ln -s small readable
touch -d 2020-01-01 parts/*
tar czf packed.tar.gz parts
zip -qr packed.zip parts
printf '#Ansible: nightly\n0 1 * * * old\n' | crontab -
userdel joiner 2> /dev/null || true
groupdel made 2> /dev/null || true
id leaver > /dev/null 2>&1 || useradd leaver
getent group leaving > /dev/null || groupadd leaving
usermod -c old -G '' guarded
