// tsible's scripts use POSIX forms where there are any, and otherwise those of GNU, which busybox and uutils share.
import { quoteShellWord } from '../../text/index.js';
import bsdToolsScript from './bsd-tools.sh';

/** How a host differs from Linux with GNU tools. A shell reports it in its greeting, so it costs no round trip. */
export interface HostDialect {
  /** As `uname -s` prints it, such as `Linux`, `Darwin` or `FreeBSD`. */
  readonly system: string;
  /** It does not follow from the system: a Mac may have GNU's tools first on the PATH, and Chimera Linux has BSD's. */
  readonly tools: 'gnu' | 'bsd';
}

export const DIALECT_COMMAND =
  '{ [ -r /proc/sys/kernel/ostype ] && echo Linux || uname -s; stat -c gnu / || stat -f bsd /; } 2>/dev/null';

export function parseDialect(printed: string): HostDialect {
  const lines = printed.trim().split('\n');
  return { system: /^[A-Z].*/.exec(printed)?.[0] ?? 'unknown', tools: lines.at(-1) === 'bsd' ? 'bsd' : 'gnu' };
}

/** Shell text that adapts a new shell to its host. It stays in `$_t_dialect`, for the shells that a script starts. */
export function dialectPrelude({ tools }: HostDialect): string {
  if (tools === 'gnu') return '';
  return `_t_dialect="_t_stat='$(command -v stat)'; "${quoteShellWord(bsdToolsScript.text)}; eval "$_t_dialect"\n`;
}
