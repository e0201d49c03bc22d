import { quoteShellWord } from '../../text/index.js';
import { signalCommand } from '../shell/marked-stream.js';

/**
 * A terminal would merge stdout and stderr and alter bytes. So `script` makes one that is only the controlling
 * terminal, while the command keeps the channel's streams, which are saved in descriptors 7, 8 and 9.
 */
function scriptCommand(command: string, shell: string): string {
  const restoreShell = 'SHELL=$_t_shell; unset _t_shell; [ -n "$SHELL" ] || unset SHELL';
  const redirected = `${command} <&7 >&8 2>&9 7<&- 8>&- 9>&-`;
  const script = `_t_shell=$SHELL SHELL=${quoteShellWord(shell)} script`;
  // util-linux's opens its own input for writing too, because some versions quit at the end of input.
  const linux = `${script} -q -c ${quoteShellWord(`${restoreShell}; exec ${redirected}`)} /dev/null <>/proc/self/fd/0`;
  // A BSD's stops when nothing has the terminal open, so there the shell waits for the command.
  const waiting = quoteShellWord(`${restoreShell}; ${redirected}; exit`);
  const bsd = `case $(uname -s) in OpenBSD|NetBSD) ${script} -c ${waiting} /dev/null;; *) ${script} -q -- /dev/null ${quoteShellWord(shell)} -c ${waiting};; esac`;
  return `if [ -e /proc/self/fd/0 ]; then ${linux}; else ${bsd}; fi`;
}

const KEEP_CHANNEL = 'exec 7<&0 8>&1 9>&2';

/** For a command that only wants a terminal to exist. */
export function withTerminal(command: string, shell: string): string {
  return `${KEEP_CHANNEL}; : | ${scriptCommand(command, shell)} >/dev/null; exit`;
}

/** For a command that is sure to ask for a password on its terminal. The next line of input is typed there. */
export function withPasswordOnTerminal(command: string, shell: string, marker: string): string {
  // FreeBSD's script would pass the end of its input on before a line that it has only just read.
  const type = `{ IFS= read -r _t_line; printf '%s\\n' "$_t_line"; [ -e /proc/self/fd/0 ] || sleep 1; }`;
  // The process that types the password may still be waiting when the command has failed, so the end is signalled.
  const watch = `{ [ -z "$(dd bs=1 count=1 2>/dev/null)" ] || ${signalCommand(marker, 'prompt')}; cat >/dev/null; ${signalCommand(marker, 'gone')}; } >&2`;
  return `${KEEP_CHANNEL}; ${type} | ${scriptCommand(command, shell)} | ${watch}; exit`;
}
