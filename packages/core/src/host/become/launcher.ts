import { TsibleError, UnreachableError } from '../../errors/index.js';
import type { Become } from '../connections.js';
import { sudoLauncher } from './sudo.js';

/** How one new shell comes to run as its user. */
export interface Launcher {
  /** The line for the login's shell, after which `greeting` has run and a shell reads standard input. */
  command(greeting: string, prompt: string): string;
  /** What to send now that `prompt` has appeared; or the failure that this means. */
  answer?(): string | TsibleError;
  /** Why no shell came up, given all that was printed. */
  failure(output: string, how: 'ended' | 'timed-out'): TsibleError;
}

export function launcherFor(become: Become | undefined, shell: string): Launcher {
  if (become === undefined) return loginLauncher(shell);
  if (/^(ansible\.(builtin|legacy)\.)?sudo$/.test(become.method)) return sudoLauncher(become, shell);
  throw new TsibleError('become-unimplemented', `The become method '${become.method}' is not implemented.`, {
    hint: 'Use become_method: sudo.',
  });
}

function loginLauncher(shell: string): Launcher {
  return {
    command: (greeting) => greeting,
    failure(output, how) {
      const what = how === 'ended' ? `${shell} did not start` : `${shell} did not answer in time`;
      return new UnreachableError('shell-start', `Logged in, but ${what}${output === '' ? '.' : `: ${output}`}`);
    },
  };
}
