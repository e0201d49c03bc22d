# Lists the installed packages of each manager named after the strategy $1. A NUL ends each list, which is empty where
# the manager is missing.

# Prints the installed packages and then each of apt's indexes, as stanzas. `apt-cache policy` knows the origins too,
# but needs over a second for them on a host that keeps no binary cache.
# shellcheck disable=SC2016 # dpkg-query and apt-get expand their own formats.
deb_stanzas() {
  format='State: ${db:Status-Status}\n'
  for field in Section $identifying_fields; do format="$format$field: \${$field}\\n"; done
  dpkg-query -W -f "$format\\n" || return
  command -v apt-get >/dev/null || return 0
  lists=
  eval "$(apt-config shell lists Dir::State::lists/d)"
  # apt-get would read every index merely to name them, so it is pointed away from them and from its cache.
  indexes=$(apt-get indextargets --no-release-info -o Dir::State::lists=/nonexistent -o Dir::State::status=/dev/null \
    -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache= --format '$(FILENAME) $(METAKEY)' 'Created-By: Packages') || return
  printf '%s\n' "$indexes" | while read -r index key; do
    index=$lists${index##*/}
    for file in "$index" "$index".lz4 "$index".gz "$index".xz "$index".zst "$index".bz2 ''; do
      [ -f "$file" ] && break
    done
    [ -n "$file" ] || continue
    # The index's name ends with its key, in which each slash has become an underscore.
    release=$index
    while [ "$key" != "${key%/*}" ]; do key=${key%/*} release=${release%_*}; done
    release=${release%_*}_InRelease
    [ -f "$release" ] || release=${release%InRelease}Release
    origin=
    [ ! -f "$release" ] || origin=$(sed -n '/^Origin: */{s///p;q;}' "$release") || exit
    printf '\n\nIndex: %s\n\n' "$origin"
    /usr/lib/apt/apt-helper cat-file "$file" || exit
  done
}

# A package's section and origin are those of the first index with the same build, which apt tells by these fields.
list_debs() {
  identifying_fields='Package Version Architecture Installed-Size Depends Pre-Depends Conflicts Breaks Replaces'
  native=$(dpkg --print-architecture) || return
  { deb_stanzas && printf '\n\nComplete:\n'; } | awk -v identifying="$identifying_fields" -v native="$native" '
    # Reads the stanza into `fields`, and returns what identifies its build.
    function parse(lines, total, i, at, name, build) {
      split("", fields)
      total = split($0, lines, "\n")
      for (i = 1; i <= total; i++) {
        at = lines[i] ~ /^[ \t]/ ? 0 : index(lines[i], ":")
        if (at) name = substr(lines[i], 1, at - 1)
        fields[name] = fields[name] substr(lines[i], at + 1)
      }
      for (i = 1; i <= count; i++) build = build fields[names[i]] ";"
      gsub(/[ \t\r]/, "", build)
      return build
    }
    BEGIN { RS = ""; count = split(identifying, names, " ") }
    substr($0, 1, 9) == "Package: " && !((" " substr($0, 10, index($0, "\n") - 10)) in installed) { next }
    { build = parse() }
    "Index" in fields { origin = fields["Index"]; next }
    "Complete" in fields { complete = 1; next }
    "State" in fields {
      if (fields["State"] ~ /not-installed|config-files/) next
      installed[fields["Package"]]
      builds[++total] = build
      # apt names a package of a foreign architecture NAME:ARCHITECTURE.
      arch = substr(fields["Architecture"], 2)
      rows[total] = fields["Package"] (arch == native || arch == "all" ? "" : ":" arch) fields["Version"] fields["Architecture"]
      sections[build] = fields["Section"]
      next
    }
    (build in sections) && !(build in origins) { origins[build] = origin; sections[build] = fields["Section"] }
    END {
      for (i = 1; i <= total; i++) print rows[i] ";" sections[builds[i]] ";" origins[builds[i]]
      exit !complete
    }'
}

has() { command -v "$1" >/dev/null; }

# A query would create the database where there is none, as on a Debian host that has rpm only as a tool.
has_rpm_database() {
  has rpm || return
  database=$(rpm --eval '%{_dbpath}' 2>/dev/null)
  case $database in /*) [ -e "$database" ] ;; esac
}

strategy=$1
shift
for manager; do
  list=
  case $manager in
    apk) ! has apk || list=$(apk info -v) ;;
    apt) ! has dpkg-query || list=$(list_debs) ;;
    rpm) ! has_rpm_database || list=$(rpm -qa --qf '%{NAME} %{VERSION} %{RELEASE} %{EPOCH} %{ARCH}\n') ;;
  esac || exit
  printf '%s\0' "$list"
  if [ -n "$list" ] && [ "$strategy" = first ]; then break; fi
done
