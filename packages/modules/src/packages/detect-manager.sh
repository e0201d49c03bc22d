# Prints the package manager, using only builtins. Red Hat can have apt as a tool, so apt counts only if dpkg's database
# has entries.
if [ -s /var/lib/dpkg/status ] && command -v apt-get >/dev/null; then printf apt; exit; fi
for manager in dnf yum zypper apk pacman; do
  if command -v "$manager" >/dev/null; then printf %s "$manager"; exit; fi
done
