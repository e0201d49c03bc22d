import { createConnections, type Host } from '../host/index.js';

export interface LocalHostOptions {
  /** Where commands start. */
  readonly directory?: string;
  /** The task's `environment`. */
  readonly environment?: Readonly<Record<string, string>>;
  readonly shellExecutable?: string;
  readonly signal?: AbortSignal;
}

export interface LocalHost extends Host {
  /** Reset it to 0 to count only a later step. */
  roundTrips: number;
  close(): Promise<void>;
}

/** A host on a real shell of this machine. Close it when the test ends. */
export function localHost(options: LocalHostOptions = {}): LocalHost {
  const {
    directory = process.cwd(),
    environment = {},
    shellExecutable,
    signal = new AbortController().signal,
  } = options;
  const connections = createConnections({ cwd: directory, env: process.env, warn: () => {} });
  const target = { connection: { kind: 'local', directory, shellExecutable }, become: undefined } as const;
  const access = { environment, signal, onRoundTrip: () => host.roundTrips++ };
  const host: LocalHost = Object.assign(connections.host(target, access), {
    roundTrips: 0,
    close: () => connections.close(),
  });
  return host;
}
