import { TsibleError } from '../../errors/index.js';
import { quoteShellWord } from '../../values/index.js';
import type { Become } from '../connections.js';
import type { Launcher } from './launcher.js';

const DEFAULT_FLAGS = ['-H', '-S', '-n'];

export function sudoLauncher(become: Become, shell: string): Launcher {
  const password = become.password || undefined;
  let answered = false;
  return {
    command(greeting, prompt) {
      const flags = become.flags ?? DEFAULT_FLAGS;
      const asking = password === undefined ? flags : flags.flatMap(withoutNonInteractive);
      const inner = [shell, '-c', `${greeting}; exec ${quoteShellWord(shell)}`];
      const argv = [become.executable ?? 'sudo', ...asking, '-S', '-p', prompt, '-u', become.user, ...inner];
      return `exec ${argv.map(quoteShellWord).join(' ')}`;
    },
    answer() {
      if (password === undefined) return missingPassword();
      // What follows a line break would be left for the shell to run.
      if (/[\r\n]/.test(password)) return new TsibleError('become-password', 'The sudo password holds a line break.');
      if (answered) return wrongPassword();
      answered = true;
      return `${password}\n`;
    },
    failure(output, how) {
      if (/password is required|authentication is required/.test(output)) return missingPassword();
      if (/incorrect password/.test(output)) return wrongPassword();
      const what = how === 'ended' ? 'Cannot become' : 'Timed out waiting to become';
      const hint = /have a tty/.test(output) ? "Turn 'requiretty' off for this user in sudoers." : undefined;
      return new TsibleError('become-failed', `${what} ${become.user} through sudo: ${output || 'no output'}`, {
        hint,
      });
    },
  };
}

function withoutNonInteractive(flag: string): string[] {
  if (flag === '-n' || flag === '--non-interactive') return [];
  return [flag.replace(/^(-[AbEHiKkPSs]*)n/, '$1')];
}

function missingPassword(): TsibleError {
  return new TsibleError('become-password-missing', 'Missing sudo password', {
    hint: 'Give it with --ask-become-pass, or in the variable ansible_become_password.',
  });
}

function wrongPassword(): TsibleError {
  return new TsibleError('become-password-wrong', 'Incorrect sudo password');
}
