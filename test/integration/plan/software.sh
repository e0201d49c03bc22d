#!/bin/bash
# Gives a lab host a git repository, archives, a wheel and packages, each partly installed.
set -euo pipefail
mkdir -p /srv/t/{wheels,src/app} /opt/{same,older,full} /etc/yum.repos.d /etc/dnf/vars
cd /srv/t

commit() { echo "$1" > repo/a.conf; git -C repo add .; git -C repo -c user.name=a -c user.email=a@example.test commit -qm "$1"; }
git init -q -b main repo
commit 1
git clone -q repo /opt/behind
commit 2
git clone -q repo /opt/current
touch /opt/full/file

echo new > src/app/conf
tar -C src -czf app.tgz app
(cd src; zip -qr ../app.zip app)
tar -C /opt/same -xzf app.tgz
tar -C /opt/older -xzf app.tgz
echo old > /opt/older/app/conf

mkdir foo-1.0.dist-info
printf 'Metadata-Version: 2.1\nName: foo\nVersion: 1.0\n' > foo-1.0.dist-info/METADATA
printf 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n' > foo-1.0.dist-info/WHEEL
touch foo-1.0.dist-info/RECORD
zip -qr wheels/foo-1.0-py3-none-any.whl foo-1.0.dist-info
printf '# Pinned.\nfoo==1.0\n' > requirements.txt
/usr/bin/python3 -m venv /opt/venv
printf '[global]\nno-index = true\nfind-links = /srv/t/wheels\n' > /opt/venv/pip.conf
/opt/venv/bin/pip -q install foo

for name in one two; do
  mkdir -p $name/DEBIAN
  printf 'Package: %s\nVersion: 1.0\nArchitecture: all\nMaintainer: a@example.test\nDescription: x\n' $name > $name/DEBIAN/control
  dpkg-deb -b $name $name.deb
done
dpkg -i one.deb

spec() {
  printf 'Name: %s\nVersion: 1\nRelease: 1\nSummary: x\nLicense: none\nBuildArch: noarch\n%s\n%%description\n' "$1" "$2"
  printf '%%install\nmkdir -p %%{buildroot}/etc; touch %%{buildroot}/etc/%s.conf\n%%files\n/etc/%s.conf\n' "$1" "$1"
}
spec base '' > base.spec
spec top 'Requires: base' > top.spec
rpmbuild --quiet -bb -D "_topdir $PWD/rpm" ./*.spec
createrepo_c -q rpm/RPMS
printf '[t]\nname=t\nbaseurl=file:///srv/t/rpm/RPMS\ngpgcheck=0\n' > /etc/yum.repos.d/t.repo
echo 1 > /etc/dnf/vars/releasever
dnf -qy install top
