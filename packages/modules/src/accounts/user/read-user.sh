# Prints the state of a user, in sections that end in a NUL. It starts two processes, and more only for what the task
# asks about.
. ../lookup.sh
name=$1 shadow=$2 memberships=$3 ssh_key=$4
shift 4
account=$(or_absent lookup_name passwd "$name") || exit
printf '%s\0' "$account"
[ -z "$shadow" ] || or_absent lookup_name shadow "$name"
printf '\0'
or_absent lookup group "$@"
[ -z "$memberships" ] || or_absent lookup group
home=${account%:*}
home=${home##*:}
printf '\0'
[ ! -e "$home" ] || printf yes
printf '\0'
case $ssh_key in '') exit 0 ;; /*) ;; *) ssh_key=$home/$ssh_key ;; esac
[ -e "$ssh_key" ] || [ -e "$ssh_key.pub" ] || exit 0
printf 'yes\0'
[ -L "$ssh_key.pub" ] || cat "$ssh_key.pub"
printf '\0'
ssh-keygen -l -f "$ssh_key"
exit 0
