import { quoteShellWord } from '../../../text/index.js';
import type { SshSettings } from '../../settings.js';
import type { SshConfig } from '../config.js';
import { sshArguments } from '../keywords.js';
import { KEEPALIVE_SECONDS } from '../link.js';

/** What a control master prints once it has logged in and accepts clients. */
export const READY = 'logged-in';

/** Without these options, a client that its master rejects would log in by itself. */
const ONLY_THROUGH_MASTER = ['ControlMaster=no', 'ProxyCommand=false'];

interface Master {
  readonly controlPath: string;
  /** The command that leads to the host through its jump host's master. */
  readonly proxyCommand: string | undefined;
}

export function masterArguments(settings: SshSettings, config: SshConfig, master: Master): string[] {
  const options = [
    'ControlMaster=yes',
    'ControlPersist=no',
    'LogLevel=INFO',
    'PermitLocalCommand=yes',
    `LocalCommand=echo ${READY}`,
    `ConnectTimeout=${config.timeoutMs / 1000}`,
    'ConnectionAttempts=1',
    `ServerAliveInterval=${Number(config.option('serveraliveinterval')) || KEEPALIVE_SECONDS}`,
    ...(config.password !== undefined ? [] : ['PasswordAuthentication=no', 'KbdInteractiveAuthentication=no']),
    ...(master.proxyCommand === undefined ? [] : [`ProxyCommand=${master.proxyCommand}`]),
  ];
  return ['-N', ...withSettings(options, settings, master.controlPath)];
}

/** The user's arguments are given again, since `ForwardAgent` and `SendEnv` belong to each session. */
export function sessionArguments(settings: SshSettings, controlPath: string, program: string): string[] {
  const options = [...ONLY_THROUGH_MASTER, 'ClearAllForwardings=yes', 'PermitLocalCommand=no', 'LogLevel=ERROR'];
  return [...withSettings(options, settings, controlPath), `exec ${quoteShellWord(program)}`];
}

/** For a request to the master that starts no session. */
export function controlArguments({ address }: SshSettings, controlPath: string, request: readonly string[]): string[] {
  return ['-F', '/dev/null', ...asFlags(ONLY_THROUGH_MASTER), '-S', literal(controlPath), ...request, '--', address];
}

export function forwardRequest(address: string, port: number): string[] {
  return ['-W', `[${address}]:${port}`];
}

/** Keeps ssh from expanding `%` tokens in the text. */
export function literal(text: string): string {
  return text.replaceAll('%', '%%');
}

/** For a repeated `-o` option ssh uses the first value, and for a repeated flag the last. */
function withSettings(options: readonly string[], settings: SshSettings, controlPath: string): string[] {
  // ssh rejects -J after a ProxyCommand, but ignores ProxyJump. -q is dropped because it would hide the reason for a
  // failure.
  const given = sshArguments(settings)
    .filter((word) => !/^-(?:q|v+)$/.test(word))
    .flatMap((word, index, all) => {
      if (word === '-J') return [];
      const jump = all[index - 1] === '-J' ? word : /^-J(.+)$/.exec(word)?.[1];
      return jump === undefined ? [word] : ['-o', `ProxyJump=${jump}`];
    });
  const flags = asFlags([...options, 'RemoteCommand=none']);
  return [...flags, ...given, '-T', '-S', literal(controlPath), '--', settings.address];
}

function asFlags(options: readonly string[]): string[] {
  return options.flatMap((option) => ['-o', option]);
}
