import { quoteShellWord } from '../../text/index.js';
import { regex } from '../../values/index.js';
import type { Become } from '../connections.js';
import { cannotBecome, TerminalNeededError, wrongPassword } from './failures.js';
import type { Launcher } from './launcher.js';
import { answerOnce } from './password.js';
import { programOf } from './program.js';
import { wantsTerminal } from './sudo.js';
import { withTerminal } from './terminal.js';

/** su's prompt cannot be set, so its translation is switched off. The new shell gets the old value back. */
const UNTRANSLATED = 'LANGUAGE=C:$LANGUAGE; export LANGUAGE';
const TRANSLATED = 'case $LANGUAGE in C:) unset LANGUAGE ;; C:*) LANGUAGE=$(printf %s "$LANGUAGE" | cut -c3-) ;; esac';

/** If a profile's output was mistaken for the prompt, the password is still in the input, and must not be run. */
const SKIP_TO_RELEASE = 'while read -r _t_line && [ -n "$_t_line" ]; do :; done';

export function suLauncher(become: Become, shell: string, onTerminal: boolean): Launcher {
  return {
    command(greeting) {
      const inner = [TRANSLATED, greeting, SKIP_TO_RELEASE, `exec ${quoteShellWord(shell)}`].join('; ');
      // The user's own shell reads this, and may be fish or csh.
      const start = `exec ${[shell, '-c', inner].map(quoteShellWord).join(' ')}`;
      const [program = '', ...words] = programOf(become);
      // In `sudo su -` it is sudo that asks.
      const asking = /(?:^|\/)sudo$/.test(program) ? ['-S', '-p', 'Password: '] : [];
      const argv = [program, ...asking, ...words, ...(become.flags ?? []), become.user, '-c', start];
      const command = argv.map(quoteShellWord).join(' ');
      return `${UNTRANSLATED}; ${onTerminal ? withTerminal(command, shell) : `exec ${command}`}`;
    },
    isPrompt: (output) =>
      regex(`(?i)(?:${['password', ...(become.prompts ?? [])].join('|')})[^\\n]*[:：] ?\\Z`).search(output) !==
      undefined,
    answer: answerOnce(become),
    release: '\n',
    failure(output, how) {
      if (/Authentication failure|incorrect password/.test(output)) return wrongPassword(become);
      return !onTerminal && wantsTerminal(output) ? new TerminalNeededError(become) : cannotBecome(become, output, how);
    },
  };
}
