import { TsibleError } from '../../errors/index.js';
import type { Become } from '../connections.js';

/** The become method needs a terminal. It has not been given the password yet. */
export class TerminalNeededError extends TsibleError {
  constructor({ method }: Become) {
    super('become-failed', `${method} needs a terminal on this host.`);
  }
}

export function missingPassword({ method }: Become): TsibleError {
  return new TsibleError('become-password-missing', `Missing ${method} password`, {
    hint: 'Give it with --ask-become-pass, or in the variable ansible_become_password.',
  });
}

export function wrongPassword({ method }: Become): TsibleError {
  return new TsibleError('become-password-wrong', `Incorrect ${method} password`);
}

export function cannotBecome({ user, method }: Become, output: string, how: 'ended' | 'timed-out'): TsibleError {
  const what = how === 'ended' ? 'Cannot become' : 'Timed out waiting to become';
  const hint = /script: (?:command )?not found/.test(output)
    ? `${method} needs a terminal on this host, which takes the program 'script', of util-linux.`
    : undefined;
  return new TsibleError('become-failed', `${what} ${user} through ${method}: ${output || 'no output'}`, { hint });
}
