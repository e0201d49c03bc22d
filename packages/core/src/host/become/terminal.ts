import { quoteShellWord } from '../../text/index.js';
import { signalCommand } from '../shell/marked-stream.js';

/**
 * A terminal would merge stdout and stderr and alter bytes. So `script` makes one that is only the controlling
 * terminal, while the command keeps the channel's streams, which are saved in descriptors 7, 8 and 9.
 */
function scriptCommand(command: string, shell: string): string {
  const restoreShell = 'SHELL=$_t_shell; unset _t_shell; [ -n "$SHELL" ] || unset SHELL';
  const inner = `${restoreShell}; exec ${command} <&7 >&8 2>&9 7<&- 8>&- 9>&-`;
  // `script` opens its own input for writing too, because some versions quit at the end of input.
  const input = '<>/proc/self/fd/0';
  return `_t_shell=$SHELL SHELL=${quoteShellWord(shell)} script -q -c ${quoteShellWord(inner)} /dev/null ${input}`;
}

const KEEP_CHANNEL = 'exec 7<&0 8>&1 9>&2';

/** For a command that only wants a terminal to exist. */
export function withTerminal(command: string, shell: string): string {
  return `${KEEP_CHANNEL}; : | ${scriptCommand(command, shell)} >/dev/null; exit`;
}

/** For a command that is sure to ask for a password on its terminal. The next line of input is typed there. */
export function withPasswordOnTerminal(command: string, shell: string, marker: string): string {
  const type = `{ IFS= read -r _t_line; printf '%s\\n' "$_t_line"; }`;
  // The process that types the password may still be waiting when the command has failed, so the end is signalled.
  const watch = `{ [ -z "$(head -c 1)" ] || ${signalCommand(marker, 'prompt')}; cat >/dev/null; ${signalCommand(marker, 'gone')}; } >&2`;
  return `${KEEP_CHANNEL}; ${type} | ${scriptCommand(command, shell)} | ${watch}; exit`;
}
