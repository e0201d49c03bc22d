# Sets $_session to the id of the process that serves this connection: the SSH session's, or the controller's
# ($_controller_pid) if that is an ancestor. It is 0 where there is neither, as in a container.
# shellcheck disable=SC2154 # The script that includes this one sets $_controller_pid.
. ./read-hostname.sh
_session=$$
while [ "$_session" != "$_controller_pid" ]; do
  { read -r _l <"/proc/$_session/stat"; } 2>/dev/null || { _session=0; break; }
  case $_l in *' (sshd'* | *' (dropbear)'*) break;; esac
  _l=${_l##*) ? }; _session=${_l%% *}
done
