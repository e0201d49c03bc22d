import {
  type Host,
  type HttpRequest,
  type HttpResponse,
  type HttpRoute,
  ModuleError,
  parseHead,
  RequestError,
  targetOf,
} from '@tsible/core/module';
import { makeScratch } from '../scratch.js';
import type { ConnectOptions } from './options.js';

/** Curl's codes for a body cut short, an empty reply, and a failure to send or to receive. */
const DROPPED = [18, 52, 55, 56];
/** Its codes for a failure to connect, a timeout, and a handshake that was cut short. */
const UNANSWERED = [7, 28, 35];

/** One request through the target's curl. Its settings go on standard input, since headers hold secrets. */
export async function sendWithCurl(
  host: Host,
  given: ConnectOptions,
  route: HttpRoute,
  request: HttpRequest,
): Promise<HttpResponse> {
  const { ca } = request.url.protocol === 'https:' ? await route.trust() : {};
  const pem = {
    cert: given.pem?.cert,
    key: given.pem?.key,
    ca: ca === undefined ? undefined : Buffer.from([ca].flat().join('')),
  };
  const scratch = await makeScratch(host, { ...pem, request: request.body, response: Buffer.alloc(0) });
  try {
    const stdin = settingsFor({ ...given, pem }, route.proxy, request, scratch.path);
    const { rc, stdoutBytes, stderr, notStarted } = await host.run(['curl', '-q', '--config', '-'], {
      stdin,
      ownPipes: false,
    });
    if (notStarted) {
      throw new ModuleError(
        'curl-missing',
        'This request cannot be forwarded over SSH, and the host has no curl to make it.',
        {
          hint: 'Install curl on the host, or set AllowTcpForwarding in its sshd_config.',
        },
      );
    }
    if (rc !== 0)
      throw new RequestError(stderr.trim().split('\n')[0] ?? '', DROPPED.includes(rc), UNANSWERED.includes(rc));
    const body = request.method === 'HEAD' ? nothing() : host.files.read(`${scratch.path}/response`);
    return { ...parseHead(lastHead(stdoutBytes.toString('latin1'))), body, close: scratch.remove };
  } catch (error) {
    if (!route.signal.aborted) await scratch.remove();
    throw error;
  }
}

async function* nothing(): AsyncGenerator<Buffer> {}

function settingsFor(
  options: ConnectOptions,
  proxy: URL | undefined,
  { url, method, headers, body }: HttpRequest,
  folder: string,
): string {
  const flags = [
    'silent',
    'show-error',
    'globoff',
    'path-as-is',
    'http1.1',
    options.validate_certs ? [] : 'insecure',
    method === 'HEAD' ? 'head' : [],
  ];
  const { pem, serverName } = options;
  const { hostname } = url;
  const settings = Object.entries({
    url: `${Object.assign(new URL(url), { hostname: serverName ?? hostname }).origin}${targetOf(url)}`,
    'connect-to': serverName && `::${hostname}:`,
    request: method,
    output: `${folder}/response`,
    'dump-header': '-',
    'data-binary': body && `@${folder}/request`,
    'connect-timeout': options.timeout,
    'speed-time': options.timeout,
    'speed-limit': 1,
    proxy: proxy?.href,
    noproxy: proxy ? '' : '*',
    cacert: pem?.ca && `${folder}/ca`,
    // Without `capath`, curl would also trust its built-in certificate directory.
    capath: pem?.ca && folder,
    cert: pem?.cert ? `${folder}/cert` : options.client_cert,
    key: pem?.key ? `${folder}/key` : options.client_key,
    ciphers: options.ciphers?.join(':'),
    'unix-socket': options.unix_socket,
  }).concat(
    Object.entries(headers).map(([name, value]) => ['header', value === '' ? `${name};` : `${name}: ${value}`]),
  );
  const lines = settings.flatMap(([name, value]) =>
    value === undefined ? [] : `${name} = ${JSON.stringify(String(value))}`,
  );
  return [...flags.flat(), ...lines, ''].join('\n');
}

/** A proxy's response or a `100 Continue` may precede the final response's headers. */
function lastHead(text: string): string[] {
  const heads = text.trim().split(/\r?\n\r?\n/);
  return (heads.findLast((head) => head.startsWith('HTTP/')) ?? '').split(/\r?\n/);
}
