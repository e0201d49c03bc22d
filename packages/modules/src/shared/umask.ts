import { toText, type Value } from '@tsible/core/module';
import { invalidOption } from './options.js';

/** The words to put before a command, for it to run under the `umask` option. */
export function umaskPrefix(umask: Value | undefined): string[] {
  if (umask === undefined || umask === null || umask === '') return [];
  const octal = typeof umask === 'number' ? umask.toString(8) : toText(umask).replace(/^0o/, '');
  if (!/^[0-7]{1,4}$/.test(octal)) throw invalidOption('umask must be an octal integer', "Write it as '0022'.");
  return ['sh', '-c', 'umask "$0" && exec "$@"', octal];
}
