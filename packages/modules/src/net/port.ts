import { isIPv4 } from 'node:net';
import { Deadline, type Host, ModuleError, TsibleError, UnreachableError } from '@tsible/core/module';

export interface PortProbe {
  readonly address: string;
  readonly port: number;
  readonly connectSeconds: number;
  /** Read for this long, or until `isEnough`. Absent to connect only. */
  readonly listen?: { readonly seconds: number; isEnough(text: string): boolean } | undefined;
}

/** The kernel's states of a TCP connection, by their number. */
export const TCP_STATES = ['', 'ESTABLISHED', 'SYN_SENT', 'SYN_RECV', 'FIN_WAIT1', 'FIN_WAIT2', 'TIME_WAIT'] as const;

const BASH_CONNECT = 'exec 3<>"/dev/tcp/$0/$1" && echo open && if [ -n "$2" ]; then exec cat <&3; fi';

/** Connects to the port and returns what it sent, or `undefined` if it is closed. */
export async function probePort(host: Host, signal: AbortSignal, question: PortProbe): Promise<string | undefined> {
  const { address, port, connectSeconds, listen } = question;
  const silence = (): Error => new Error('silence');
  const deadline = new Deadline(connectSeconds, signal, silence);
  let heard: string | undefined;
  try {
    const socket = await deadline.race(host.dial(address, port).then((opened) => deadline.own(opened)));
    heard = '';
    const hear = async (): Promise<void> => {
      for await (const chunk of socket.setEncoding('utf8')) {
        heard += chunk;
        if (listen?.isEnough(heard ?? '')) return;
      }
    };
    if (listen) await new Deadline(listen.seconds, signal, silence).race(hear());
  } catch (error) {
    if (signal.aborted || error instanceof UnreachableError) throw error;
    if (error instanceof TsibleError && error.code === 'forwarding-prohibited')
      return await knockWithBash(host, question);
  } finally {
    deadline.release();
  }
  return heard;
}

async function knockWithBash(
  host: Host,
  { address, port, connectSeconds, listen }: PortProbe,
): Promise<string | undefined> {
  const argv = [
    'timeout',
    String(connectSeconds),
    'bash',
    '-c',
    BASH_CONNECT,
    address,
    String(port),
    listen ? 'read' : '',
  ];
  const { rc, stdout, notStarted } = await host.run(argv);
  if (notStarted || rc === 127) {
    throw new ModuleError(
      'bash-missing',
      'The SSH server does not forward connections, and the host has no bash to try the port with.',
    );
  }
  return stdout.startsWith('open\n') ? stdout.slice('open\n'.length) : undefined;
}

export interface ConnectionFilter {
  readonly address: string;
  readonly port: number;
  readonly states: readonly string[];
  readonly excluded: readonly string[];
}

/** How many connections to the port are in the kernel's tables. */
export async function countConnections(
  host: Host,
  { address, port, states, excluded }: ConnectionFilter,
): Promise<number> {
  const [own, ...peers] = [address, ...excluded].map(kernelAddress);
  const { files } = await host.files.survey({ read: ['/proc/net/tcp', '/proc/net/tcp6'] });
  if (files.size === 0)
    throw new ModuleError(
      'option-unimplemented',
      'state=drained is implemented only for hosts that have /proc/net/tcp.',
    );
  const rows = [...files.values()].join('').matchAll(/^\s*\d+: \w*(\w{8}):(\w+) \w*(\w{8}):\w+ (\w+)/gm);
  return [...rows].filter(([, local, localPort = '', peer, state = '']) => {
    const isOurs = Number.parseInt(localPort, 16) === port && (local === own || address === '0.0.0.0');
    return isOurs && states.includes(TCP_STATES[Number.parseInt(state, 16)] ?? '') && !peers.includes(peer ?? '');
  }).length;
}

/** An IPv4 address as a little-endian host writes it in /proc/net/tcp, which is also how its mapped form ends in /proc/net/tcp6. */
function kernelAddress(address: string): string {
  const numeric = address === 'localhost' ? '127.0.0.1' : address;
  if (!isIPv4(numeric))
    throw new ModuleError(
      'option-unimplemented',
      `With state=drained only IPv4 addresses are implemented, not '${address}'.`,
    );
  return Buffer.from(numeric.split('.').map(Number)).reverse().toString('hex').toUpperCase();
}
