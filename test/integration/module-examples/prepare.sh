#!/bin/bash
# Gives a lab host what the examples of the modules expect: the files of a shop, and its vendor's servers on loopback.
set -euo pipefail
mkdir -p /srv/www /srv/build /srv/wheels /etc/shop/conf.d /etc/yum.repos.d /etc/apk /etc/selinux/targeted/policy
printf '# port = 80\ndatabase = db1.example.org\n' | tee /etc/shop/shop.conf > /etc/shop/conf.d/base.conf
printf '[Service]\nExecStart=/bin/sleep infinity\n[Install]\nWantedBy=multi-user.target\n' > /etc/systemd/system/shop.service
printf 'SELINUX=permissive\nSELINUXTYPE=targeted\n' > /etc/selinux/config
cd /srv/build

# A release, its checksum, its git repository, and a wheel.
mkdir shop-1.4 shop_client-1.4.dist-info
echo shop > shop-1.4/README
tar -czf /srv/www/shop-1.4.tar.gz shop-1.4
(cd /srv/www; sha256sum shop-1.4.tar.gz > SHA256SUMS; echo '{"status": "up"}' > health.json)
(cd shop-1.4; git init -q; git add .; git -c user.name=test -c user.email=test@example.org commit -qm Release; git tag v1.4)
git clone -q --bare shop-1.4 /srv/www/shop.git
git -C /srv/www/shop.git update-server-info
printf 'Metadata-Version: 2.1\nName: shop-client\nVersion: 1.4\n' > shop_client-1.4.dist-info/METADATA
printf 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n' > shop_client-1.4.dist-info/WHEEL
touch shop_client-1.4.dist-info/RECORD
zip -qr /srv/wheels/shop_client-1.4-py3-none-any.whl shop_client-1.4.dist-info

# A signed apt repository, which the host already uses, and one for dnf.
gpg -q --batch --passphrase '' --quick-gen-key vendor@example.org rsa2048 sign never
gpg --armor --export > /srv/www/key.asc
mkdir -p deb/DEBIAN /srv/www/debian
printf 'Package: shop-server\nVersion: 1.4\nArchitecture: all\nMaintainer: vendor@example.org\nDescription: Shop\n' > deb/DEBIAN/control
dpkg-deb -b deb /srv/www/debian/shop.deb
(
  cd /srv/www/debian
  { dpkg-deb -f shop.deb; printf 'Filename: ./shop.deb\nSize: %s\nSHA256: %.64s\n' "$(wc -c < shop.deb)" "$(sha256sum shop.deb)"; } > Packages
  printf 'Date: %s\nSHA256:\n %.64s %s Packages\n' "$(date -Ru)" "$(sha256sum Packages)" "$(wc -c < Packages)" | gpg --clearsign > InRelease
)
echo 'deb [trusted=yes] file:/srv/www/debian ./' > /etc/apt/sources.list
for name in shop-server shop-worker; do
  printf 'Name: %s\nVersion: 1.4\nRelease: 1\nSummary: Shop\nLicense: none\nBuildArch: noarch\n%%description\n%%files\n' $name > $name.spec
done
rpmbuild --quiet -bb -D "_topdir $PWD/rpm" ./*.spec
createrepo_c -q rpm/RPMS
printf '[shop]\nname=shop\nbaseurl=file:///srv/build/rpm/RPMS\ngpgcheck=0\n' > /etc/yum.repos.d/shop.repo

# One HTTPS server answers for all the names.
echo '127.0.0.1 downloads.example.org git.example.org packages.example.org shop.example.org' >> /etc/hosts
openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout tls.key -out tls.crt -subj /CN=vendor -addext 'subjectAltName=DNS:*.example.org'
cat tls.crt >> /etc/ssl/certs/ca-certificates.crt
cat > serve.py <<'END'
import http.server, os, ssl
server = http.server.ThreadingHTTPServer(('127.0.0.1', 443), http.server.SimpleHTTPRequestHandler)
tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
tls.load_cert_chain('tls.crt', 'tls.key')
server.socket = tls.wrap_socket(server.socket, server_side=True)
os.chdir('/srv/www')
if os.fork() == 0:
    server.serve_forever()
END
setsid python3 serve.py < /dev/null &> serve.log

# A stand-in for the programs that Debian lacks, or that would act on the kernel which the host shares.
cat > stand-in <<'END'
#!/bin/sh
echo "${0##*/} $*" >> /srv/stand-in.log
case "${0##*/} $*" in
  'apk info --installed'* | *tables*' -C '*) exit 1 ;;
  *tables*-V*) echo 'iptables v1.8.9 (legacy)' ;;
  getenforce*) echo Permissive ;;
  getsebool*) echo "$1 --> off" ;;
  shutdown*) mount --bind /etc/machine-id /proc/sys/kernel/random/boot_id ;;
esac
END
for name in apk getenforce setenforce getsebool setsebool ip{,6}tables{,-restore} modprobe shutdown; do
  rm -f "/usr/sbin/$name"
  install stand-in "/usr/sbin/$name"
done
