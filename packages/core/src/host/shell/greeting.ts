import { TsibleError } from '../../errors/index.js';
import type { Identity } from '../host.js';
import { DIALECT_COMMAND, type HostDialect, parseDialect } from './dialect.js';
import { signalCommand } from './marked-stream.js';

export interface Greeting {
  readonly pid: number;
  /** Equal for the shells of one machine or container, however they are reached. Only Linux has one. */
  readonly machineId: string | undefined;
  readonly identity: Identity;
  readonly dialect: HostDialect;
  /** Equal for two shells whose processes would inherit the same user, groups, limits, directory and environment. */
  readonly inheritance: string;
}

/**
 * One line that makes a shell print its identity, between the signals `begin` and `ready`. The line passes through
 * `sudo -i`, csh and fish, so it contains no `$`, `!` or `\\`.
 */
export function greetingCommand(marker: string): string {
  const say = (name: string): string => signalCommand(marker, name);
  return [
    // The become user may be unable to read the login's home, and programs such as `find` fail in such a directory.
    '{ cd . && [ -r . ] || { cd && [ -r . ]; } || cd /; } 2>/dev/null',
    'unset OLDPWD',
    say('begin'),
    '{ read _t_boot </proc/sys/kernel/random/boot_id; read _t_name </proc/sys/kernel/hostname; } 2>/dev/null',
    // That is `echo $$ $_t_boot $_t_name`.
    'eval echo "`printf \'\\44\\44 \\44_t_boot \\44_t_name\'`"',
    'umask',
    'LC_ALL=C id',
    'pwd',
    `printf '\\0'`,
    DIALECT_COMMAND,
    `printf '\\0'`,
    'ulimit -a',
    'ulimit -H -a',
    `printf '\\0'`,
    `env -0 2>/dev/null || env | tr '\\n' '\\0'`,
    say('ready'),
    `${say('ready')} >&2`,
  ].join('; ');
}

export function parseGreeting(text: string, marker: string): Greeting {
  const [head = '', printedDialect = '', limits, ...variables] = text.split('\0');
  const match = /^(\d+)(?: (.+))?\n([0-7]+)\nuid=(\d+)(?:\((.*?)\))? gid=(\d+).*\n([\s\S]*?)\n?$/.exec(head);
  if (match === null) {
    throw new TsibleError('shell-start', `The shell did not say who it runs as: ${head.trim()}`, {
      hint: 'The host needs a POSIX shell, with `id`, `env` and `cat` on its PATH.',
    });
  }
  const [, pid, machineId, umask = '', uid = '', user = uid, gid, cwd = ''] = match;
  const pairs = variables.filter((entry) => entry.includes('=')).map((entry) => entry.split(/=(.*)/s, 2));
  const env: Record<string, string> = Object.fromEntries(pairs);
  const dialect = parseDialect(printedDialect);
  return {
    pid: Number(pid),
    dialect,
    machineId,
    // sudo puts its command, and so the marker, in the environment.
    inheritance: [head.replace(/^.*/, ''), limits, ...variables.filter((entry) => !entry.includes(marker))].join('\0'),
    identity: {
      uid: Number(uid),
      gid: Number(gid),
      user,
      umask: Number.parseInt(umask, 8),
      cwd,
      env,
      system: dialect.system,
    },
  };
}
