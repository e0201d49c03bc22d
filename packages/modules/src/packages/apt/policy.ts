import type { CommandResult } from '@tsible/core/module';
import { PARSABLE_LOCALE } from '../converge.js';
import type { AptContext } from './params.js';

export const APT_ENV = { ...PARSABLE_LOCALE, DEBIAN_FRONTEND: 'noninteractive', DEBIAN_PRIORITY: 'critical' };

// Runs a command while /usr/sbin/policy-rc.d exits with $1, and then puts back the one that was there. The temporary
// one hands over to that once this script is gone, so a crash cannot keep services from starting for good.
const WITH_POLICY = `
policy=/usr/sbin/policy-rc.d
saved=$policy.tsible-saved
restore() { if [ -e $saved ] || [ -L $saved ]; then mv -f $saved $policy; else rm -f $policy; fi; }
! grep -qs tsible-saved $policy || restore || exit
[ ! -e $policy ] && [ ! -L $policy ] || mv $policy $saved || exit
trap restore EXIT
trap 'exit 143' HUP INT PIPE TERM
read -r pid _ </proc/self/stat
printf '#!/bin/sh\\n[ ! -d /proc/%s ] && [ -d /proc/self ] || exit %s\\n[ ! -x %s ] || exec %s "$@"\\n' "$pid" "$1" $saved $saved >$policy &&
  chmod 755 $policy || exit
shift
"$@"`;

/** Runs apt-get or dpkg under the task's `policy_rc_d`. */
export function runWithPolicy(
  { host, params, checkMode }: AptContext,
  argv: readonly string[],
): Promise<CommandResult> {
  const options = { env: APT_ENV, ownPipes: true, live: true };
  return params.policy_rc_d === undefined || checkMode
    ? host.run(argv, options)
    : host.script(WITH_POLICY, [String(params.policy_rc_d), ...argv], options);
}
