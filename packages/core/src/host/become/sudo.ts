import { quoteShellWord } from '../../text/index.js';
import type { Become } from '../connections.js';
import { signalText } from '../shell/marked-stream.js';
import { cannotBecome, missingPassword, TerminalNeededError, wrongPassword } from './failures.js';
import type { Launcher } from './launcher.js';
import { answerOnce } from './password.js';
import { programOf } from './program.js';
import { withTerminal } from './terminal.js';

const DEFAULT_FLAGS = ['-H', '-S', '-n'];

export function sudoLauncher(become: Become, shell: string, onTerminal: boolean): Launcher {
  return {
    command(greeting, marker) {
      const flags = become.flags ?? DEFAULT_FLAGS;
      const asking = become.password ? flags.flatMap(withoutNonInteractive) : flags;
      const chdir = become.directory === undefined ? [] : ['--chdir', become.directory];
      const inner = [shell, '-c', `${greeting}; exec ${quoteShellWord(shell)}`];
      const prompt = signalText(marker, 'prompt');
      const argv = [...programOf(become), ...asking, ...chdir, '-S', '-p', prompt, '-u', become.user, ...inner];
      const command = argv.map(quoteShellWord).join(' ');
      return onTerminal ? withTerminal(command, shell) : `exec ${command}`;
    },
    answer: answerOnce(become),
    failure(output, how) {
      if (/password is required|authentication is required/.test(output)) return missingPassword(become);
      if (/incorrect password/.test(output)) return wrongPassword(become);
      if (!onTerminal && wantsTerminal(output)) return new TerminalNeededError(become);
      return cannotBecome(become, output, how);
    },
  };
}

/** `requiretty`. Translations of the message keep the word. */
export function wantsTerminal(output: string): boolean {
  return /^sudo: .*\btty\b/m.test(output);
}

function withoutNonInteractive(flag: string): string[] {
  if (flag === '-n' || flag === '--non-interactive') return [];
  return [flag.replace(/^(-[AbEHiKkPSs]*)n/, '$1')];
}
