# Runs ssh-agent, with its socket in the directory $1, until this shell's stdin closes. That also happens when the
# controller is killed.
exec 3<&0
{ read -r _ <&3; rm -rf "$1"; kill 0; } &
ssh-agent -D -a "$1/agent" </dev/null 3<&-
kill $!
