import { quoteShellWord } from '../../values/index.js';
import type { Become } from '../connections.js';
import { cannotBecome, wrongPassword } from './failures.js';
import type { Launcher } from './launcher.js';
import { answerOnce } from './password.js';

/** su's prompt cannot be chosen, so it is kept from being translated. The new shell gets the old value back. */
const UNTRANSLATED = 'LANGUAGE=C:$LANGUAGE; export LANGUAGE';
const TRANSLATED = 'case $LANGUAGE in C:) unset LANGUAGE ;; C:*) LANGUAGE=$(printf %s "$LANGUAGE" | cut -c3-) ;; esac';

/** If a profile's output was taken for the prompt, the password is still in the input, and must not be run. */
const SKIP_TO_RELEASE = 'while read -r _t_line && [ -n "$_t_line" ]; do :; done';

export function suLauncher(become: Become, shell: string): Launcher {
  return {
    command(greeting) {
      const inner = [TRANSLATED, greeting, SKIP_TO_RELEASE, `exec ${quoteShellWord(shell)}`].join('; ');
      // The user's own shell reads this, and may be fish or csh.
      const start = `exec ${[shell, '-c', inner].map(quoteShellWord).join(' ')}`;
      const argv = [become.executable ?? 'su', ...(become.flags ?? []), become.user, '-c', start];
      return `${UNTRANSLATED}; exec ${argv.map(quoteShellWord).join(' ')}`;
    },
    isPrompt: (output) => /password[^\n]*: ?$/i.test(output),
    answer: answerOnce(become),
    release: '\n',
    failure: (output, how) =>
      /Authentication failure|incorrect password/.test(output)
        ? wrongPassword(become)
        : cannotBecome(become, output, how),
  };
}
