import { posix } from 'node:path';
import { type Become, type Host, ModuleError, quoteShellWord, type SshSettings } from '@tsible/core/module';
import { flagWith, requireNoDash } from '../../shared/options.js';
import type { SynchronizeContext } from './params.js';

/** Where rsync runs, and how it reaches the other end. */
export interface Ends {
  readonly runner: Host;
  readonly src: string;
  readonly dest: string;
  /** Absent if both ends are on one machine. */
  readonly ssh: SshSettings | undefined;
  readonly become: Become | undefined;
}

/** rsync runs on the delegate, or else on the controller. The task's own host is the other end. */
export async function findEnds(context: SynchronizeContext): Promise<Ends> {
  const { params, controller, host, signal } = context;
  const { own, delegate, local } = await controller.route();
  const { connection } = own;
  const isOneMachine =
    connection.kind === 'local' || JSON.stringify(delegate?.connection) === JSON.stringify(connection);
  const runner = delegate || isOneMachine ? host : local(signal);
  if (!isOneMachine && connection.kind !== 'ssh')
    throw new ModuleError('option-unimplemented', `synchronize cannot reach a host through ${connection.kind}.`);
  const ssh = !isOneMachine && connection.kind === 'ssh' ? connection : undefined;
  const near = async (path: string): Promise<string> => {
    const expanded = await runner.expandPath(path);
    return delegate && delegate.connection.kind !== 'local'
      ? expanded.replace(/^-/, './-')
      : onController(context, expanded);
  };
  const far = (path: string): Promise<string> | string =>
    ssh && !isUrl(path) ? remotePath(context, ssh, path) : near(path);
  const [src, dest] =
    params.mode === 'push'
      ? [await near(params.src), await far(params.dest)]
      : [await far(params.src), await near(params.dest)];
  return { runner, src, dest, ssh, become: ssh && !delegate ? own.become : undefined };
}

function isUrl(path: string): boolean {
  return path.startsWith('rsync://');
}

/** A relative path is searched for like any file of a role. A trailing slash is kept, since rsync depends on it. */
function onController({ controller }: SynchronizeContext, path: string): string {
  if (/^\/|^[^/]*:/.test(path)) return path;
  const slash = path.endsWith('/') ? '/' : '';
  try {
    return posix.resolve(controller.findFile('files', path)) + slash;
  } catch {
    return posix.resolve(controller.playbookDirectory, path) + slash;
  }
}

function remotePath({ params }: SynchronizeContext, { address, user }: SshSettings, path: string): string {
  requireNoDash({ ansible_host: address, ansible_user: user });
  const login = params.set_remote_user && user ? `${user}@` : '';
  return address.includes(':') ? `[${login}${address}]:${path}` : `${login}${address}:${path}`;
}

export function remoteOptions({ params }: SynchronizeContext, { ssh, become }: Ends): string[] {
  if (become && (become.method !== 'sudo' || become.password !== undefined) && !params.rsync_path)
    throw new ModuleError(
      'become-unsupported',
      'synchronize can become another user only through sudo without a password.',
      { hint: "Ansible's has the same limit. Allow rsync in sudoers, and set rsync_path to 'sudo rsync'." },
    );
  const program = params.rsync_path ?? (become && `sudo -u ${quoteShellWord(become.user)} rsync`);
  const path = program ? [`--rsync-path=${program}`] : [];
  if (ssh === undefined) return path;
  const port = params.dest_port ?? ssh.port;
  const words = [
    ssh.sshExecutable,
    ...(params.ssh_connection_multiplexing ? [] : ['-S', 'none']),
    ...flagWith('-i', params.private_key ?? ssh.privateKeyFile),
    ...flagWith('-o', port && `Port=${port}`),
    ...(params.verify_host ? [] : ['-o', 'StrictHostKeyChecking=no', '-o', 'UserKnownHostsFile=/dev/null']),
    ...(params.use_ssh_args ? ssh.sshArguments : []),
  ];
  return [`--rsh=${words.map(quoteShellWord).join(' ')}`, ...path];
}
