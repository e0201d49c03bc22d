import { once } from 'node:events';
import { readdir, readFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { join } from 'node:path';
import type { SecureContextOptions } from 'node:tls';
import { reasonOf } from '../errors/index.js';
import { authorityPlaces, certificatesIn } from './authorities.js';
import { sendRequest } from './connection.js';
import { RequestError, type Send } from './message.js';
import { proxyFor } from './proxy.js';

type Environment = Readonly<Record<string, string | undefined>>;

export interface ControllerOptions {
  readonly timeout: number;
  readonly validate_certs: boolean;
  readonly use_proxy: boolean;
  readonly ca_path?: string | undefined;
  readonly ciphers?: readonly string[] | undefined;
  readonly unix_socket?: string | undefined;
}

/** Requests from the controller's own network, with its proxy and its certificate authorities. */
export function controllerSender(
  { env, signal }: { readonly env: Environment; readonly signal: AbortSignal },
  options: ControllerOptions,
): Send {
  const { timeout, validate_certs: checksCertificates, unix_socket: socketPath } = options;
  let trust: Promise<SecureContextOptions> | undefined;
  return async (request) => {
    const finished = new AbortController();
    const dial = async (host: string, port: number) => {
      const socket = connect(socketPath === undefined ? { host, port } : { path: socketPath });
      // An attempt that outlasts its timeout must not keep the process alive.
      finished.signal.addEventListener('abort', () => socket.connecting && socket.destroy());
      await once(socket, 'connect');
      return socket;
    };
    const proxy = options.use_proxy && socketPath === undefined ? proxyFor(request.url, env) : undefined;
    const route = { timeout, checksCertificates, proxy, signal, dial, trust: () => (trust ??= trustOf(options, env)) };
    return sendRequest(route, request).finally(() => finished.abort());
  };
}

/** The text of the controller's netrc file; empty if it has none. */
export function controllerNetrc(env: Environment): Promise<string> {
  return textOrNothing(env.NETRC ?? join(env.HOME ?? '/', '.netrc'));
}

async function trustOf(options: ControllerOptions, env: Environment): Promise<SecureContextOptions> {
  const { validate_certs: checks, ca_path: path, ciphers } = options;
  const ca = !checks ? undefined : path === undefined ? await systemAuthorities(env) : await namedAuthorities(path);
  return { ca, ciphers: ciphers?.join(':') };
}

function namedAuthorities(path: string): Promise<Buffer> {
  return readFile(path).catch((error: unknown) => {
    throw new RequestError(`cannot read ca_path '${path}': ${reasonOf(error)}`);
  });
}

/** If the controller has no certificate authorities, Node's own are used. */
async function systemAuthorities(env: Environment): Promise<string[] | undefined> {
  const { files, hashedFolders, folders } = authorityPlaces(env);
  const listed = await Promise.all([
    ...hashedFolders.map((folder) => filesIn(folder, /^[\da-f]{8}\.\d$/)),
    ...folders.map((folder) => filesIn(folder, /\.(?:pem|crt|cer)$/)),
  ]);
  const system = certificatesIn((await Promise.all([...files, ...listed.flat()].map(textOrNothing))).join('\n'));
  const extra = env.NODE_EXTRA_CA_CERTS ? certificatesIn(await textOrNothing(env.NODE_EXTRA_CA_CERTS)) : [];
  return system.length === 0 ? undefined : [...system, ...extra];
}

async function filesIn(folder: string, pattern: RegExp): Promise<string[]> {
  const names = await readdir(folder).catch(() => []);
  return names.filter((name) => pattern.test(name)).map((name) => join(folder, name));
}

function textOrNothing(path: string): Promise<string> {
  return readFile(path, 'utf8').catch(() => '');
}
