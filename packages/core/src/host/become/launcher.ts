import { TsibleError, UnreachableError } from '../../errors/index.js';
import type { Become } from '../connections.js';
import { doasLauncher } from './doas.js';
import { suLauncher } from './su.js';
import { sudoLauncher } from './sudo.js';

/** How a new shell is started as its user. */
export interface Launcher {
  /** The command line for the login shell. After it, `greeting` has run and a shell reads standard input. */
  command(greeting: string, marker: string): string;
  /** For a program whose prompt cannot be set: whether its output since the last prompt ends in one. */
  isPrompt?(output: string): boolean;
  /** What to send at a prompt, or the error that the prompt means. */
  answer?(): string | TsibleError;
  /** Sent after the greeting. */
  readonly release?: string;
  /** The error to report when no shell started, given all that was printed. */
  failure(output: string, how: 'ended' | 'timed-out'): TsibleError;
}

const METHODS = new Map([
  ['sudo', sudoLauncher],
  ['su', suLauncher],
  ['doas', doasLauncher],
]);

/** `onTerminal` is for a second try, after a `TerminalNeededError`. */
export function launcherFor(become: Become | undefined, shell: string, onTerminal: boolean): Launcher {
  if (become === undefined) return loginLauncher(shell);
  const launcher = METHODS.get(become.method);
  if (launcher !== undefined) return launcher(become, shell, onTerminal);
  throw new TsibleError('become-unimplemented', `The become method '${become.method}' is not implemented.`, {
    hint: `tsible has ${[...METHODS.keys()].join(', ')}.`,
  });
}

function loginLauncher(shell: string): Launcher {
  return {
    command: (greeting) => greeting,
    failure(output, how) {
      const what = how === 'ended' ? 'did not start' : 'did not answer in time';
      return new UnreachableError('shell-start', `${shell} ${what} on the host${output === '' ? '.' : `: ${output}`}`);
    },
  };
}
