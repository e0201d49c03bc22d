# Gives tsible's scripts the GNU forms that they use, on a host with BSD tools. A task's own programs are started with
# exec, so they never see these functions. $_t_stat is the stat program that the greeting found.
# shellcheck disable=SC2154,SC2034 # dialect.ts sets $_t_stat, and host/files reads $_t_bsd and $_t_launch.

# Scripts choose their stat format by $_t_bsd, and start dd with $_t_launch in place of exec.
_t_bsd=yes _t_launch=

stat() {
  case $1 in
    -c) shift; "$_t_stat" -f "$@" ;;
    -Lc) shift; "$_t_stat" -Lf "$@" ;;
    *) "$_t_stat" "$@" ;;
  esac
}

# To an older BSD date, -d means a change of the kernel's daylight saving time.
date() {
  [ "$1" = -d ] || { command date "$@"; return; }
  command date -j -f '%Y-%m-%d %H:%M:%S' "$2" "$3" 2>/dev/null || command date --date="$2" "$3"
}

# Only newer systems have sha1sum and its relatives. All have openssl.
for _t_sum in md5 sha1 sha224 sha256 sha384 sha512; do
  command -v "${_t_sum}sum" >/dev/null || eval "${_t_sum}sum() { openssl dgst -$_t_sum -r \"\$@\"; }"
done

# Without iflag=fullblock, only reading byte by byte takes an exact count from a pipe. A file is read in full blocks.
if ! command dd if=/dev/null iflag=fullblock 2>/dev/null; then
  dd() {
    case "$*" in *' count=1 iflag=fullblock') _t_exact=yes ;; *) _t_exact= ;; esac
    for _t_word; do
      shift
      case $_t_exact:$_t_word in
        *:iflag=fullblock | yes:count=1) ;;
        yes:bs=*) set -- "$@" ibs=1 obs=65536 "count=${_t_word#bs=}" ;;
        *) set -- "$@" "$_t_word" ;;
      esac
    done
    command dd "$@"
  }
fi

# OpenBSD's head has no -c. tsible's scripts give it a count and at most one file.
if ! head -c 1 </dev/null >/dev/null 2>&1; then
  head() { command dd status=none ibs=1 obs=65536 count="$2" ${3:+"if=$3"}; }
fi
