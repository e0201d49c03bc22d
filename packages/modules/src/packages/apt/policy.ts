import type { CommandResult } from '@tsible/core/module';
import { PARSABLE_LOCALE } from '../converge.js';
import type { AptContext } from './params.js';
import withPolicyScript from './with-policy.sh';

export const APT_ENV = { ...PARSABLE_LOCALE, DEBIAN_FRONTEND: 'noninteractive', DEBIAN_PRIORITY: 'critical' };

/** Runs apt-get or dpkg under the task's `policy_rc_d`. */
export function runWithPolicy(
  { host, params, checkMode }: AptContext,
  argv: readonly string[],
): Promise<CommandResult> {
  const options = { env: APT_ENV, ownPipes: true, live: true, onlyReads: checkMode };
  return params.policy_rc_d === undefined || checkMode
    ? host.run(argv, options)
    : host.script(withPolicyScript, [String(params.policy_rc_d), ...argv], options);
}
