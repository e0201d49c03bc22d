import { quoteShellWord } from '../../text/index.js';
import type { Become } from '../connections.js';
import { cannotBecome, missingPassword, TerminalNeededError, wrongPassword } from './failures.js';
import type { Launcher } from './launcher.js';
import { answerOnce } from './password.js';
import { programOf } from './program.js';
import { withPasswordOnTerminal } from './terminal.js';

/** doas reads a password only from a terminal. The first try has none, and finds out whether a password is needed. */
export function doasLauncher(become: Become, shell: string, onTerminal: boolean): Launcher {
  return {
    command(greeting, marker) {
      const flags = [...(become.flags ?? []).filter((flag) => flag !== '-n'), ...(onTerminal ? [] : ['-n'])];
      const inner = [shell, '-c', `${greeting}; exec ${quoteShellWord(shell)}`];
      const command = [...programOf(become), ...flags, '-u', become.user, ...inner].map(quoteShellWord).join(' ');
      return onTerminal ? withPasswordOnTerminal(command, shell, marker) : `exec ${command}`;
    },
    // A terminal would treat a control character as a key such as Ctrl-C.
    answer: answerOnce(become, /\p{Cc}/u),
    failure(output, how) {
      if (/Auth\w+ required/.test(output))
        return become.password ? new TerminalNeededError(become) : missingPassword(become);
      return /Auth\w+ failed/.test(output) ? wrongPassword(become) : cannotBecome(become, output, how);
    },
  };
}
