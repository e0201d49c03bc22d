import { once } from 'node:events';
import type { ClientRequest, IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import type { Duplex } from 'node:stream';
import type { SecureContextOptions } from 'node:tls';
import { type Host, reasonOf, TsibleError } from '@tsible/core/module';
import { Deadline } from '../deadline.js';
import {
  type ConnectOptions,
  collectHeaders,
  endpointOf,
  type HttpRequest,
  type HttpResponse,
  RequestError,
} from './message.js';
import { proxyHeaders } from './proxy.js';

/** The way to one server. */
export interface Route {
  readonly host: Host;
  readonly options: ConnectOptions;
  readonly proxy: URL | undefined;
  readonly signal: AbortSignal;
  trust(): Promise<SecureContextOptions>;
}

const DROPPED = ['ECONNRESET', 'EPIPE', 'ERR_STREAM_PREMATURE_CLOSE'];
const UPLOAD_CHUNK_BYTES = 1024 * 1024;

/** One request on a connection of its own, which the target opens. */
export async function sendDirect(route: Route, request: HttpRequest): Promise<HttpResponse> {
  const deadline = new Deadline(route.options.timeout, route.signal, () => new RequestError('timed out', false, true));
  try {
    const { url } = request;
    const { proxy } = route;
    const socket = await connect(route, url, deadline);
    const viaProxy = proxy !== undefined && url.protocol === 'http:';
    const path = `${viaProxy ? url.origin : ''}${url.pathname}${url.search}`;
    const headers = { host: url.host, ...request.headers, ...(viaProxy && proxyHeaders(proxy)) };
    const outgoing = await begin(socket, request.method, path, headers);
    const answered = once(outgoing, 'response') as Promise<[IncomingMessage]>;
    await Promise.race([answered, writeBody(outgoing, request, deadline)]);
    const [incoming] = await deadline.race(answered);
    return responseOf(incoming, deadline);
  } catch (error) {
    deadline.release();
    throw explain(error, route.signal);
  }
}

async function connect(route: Route, url: URL, deadline: Deadline): Promise<Duplex> {
  const first = route.proxy ?? url;
  const { address, port } = endpointOf(first);
  const dialled = await deadline.race(route.host.dial(address, port).then((socket) => deadline.own(socket)));
  const socket = await secure(route, dialled, first, deadline);
  if (route.proxy === undefined || url.protocol === 'http:') return socket;
  const authority = `${url.hostname}:${endpointOf(url).port}`;
  const tunnel = await begin(socket, 'CONNECT', authority, { host: authority, ...proxyHeaders(route.proxy) });
  const [{ statusCode, statusMessage }] = (await deadline.race(once(tunnel.end(), 'connect'))) as [IncomingMessage];
  if (statusCode !== 200) throw new RequestError(`Tunnel connection failed: ${statusCode} ${statusMessage}`);
  return secure(route, socket, url, deadline);
}

async function secure({ trust, options, proxy }: Route, socket: Duplex, url: URL, deadline: Deadline): Promise<Duplex> {
  if (url.protocol !== 'https:') return socket;
  const [tls, context] = await Promise.all([import('node:tls'), trust()]);
  const address = (url !== proxy && options.serverName) || endpointOf(url).address;
  const names = { host: address, servername: isIP(address) ? undefined : address };
  const secured = deadline.own(
    tls.connect({ ...context, ...names, socket, rejectUnauthorized: options.validate_certs }),
  );
  await deadline.race(once(secured, 'secureConnect'));
  return secured;
}

/** Some servers want each word of a header's name to begin with a capital, as Python writes it. */
async function begin(
  socket: Duplex,
  method: string,
  path: string,
  given: HttpRequest['headers'],
): Promise<ClientRequest> {
  const { request } = await import('node:http');
  const titled = Object.entries(given).map(([name, value]) => [
    name.replace(/\b[a-z]/g, (first) => first.toUpperCase()),
    value,
  ]);
  const options = { method, path, headers: Object.fromEntries(titled), maxHeaderSize: 256 * 1024 };
  return request({ ...options, createConnection: () => socket }).on('error', () => {});
}

async function writeBody(outgoing: ClientRequest, { body }: HttpRequest, deadline: Deadline): Promise<void> {
  if (body !== undefined) outgoing.setHeader('Content-Length', body.length);
  for await (const chunk of body instanceof Uint8Array ? [body] : (body?.open() ?? [])) {
    for (let at = 0; at < chunk.length; at += UPLOAD_CHUNK_BYTES) {
      await deadline.race(
        new Promise((written) => outgoing.write(chunk.subarray(at, at + UPLOAD_CHUNK_BYTES), written)),
      );
    }
  }
  outgoing.end();
}

function responseOf(incoming: IncomingMessage, deadline: Deadline): HttpResponse {
  const { statusCode: status = 0, statusMessage: reason = '', rawHeaders } = incoming.on('error', () => {});
  async function* body(): AsyncGenerator<Buffer> {
    try {
      yield* deadline.each<Buffer>(incoming);
    } catch (error) {
      throw explain(error, deadline.signal);
    }
  }
  const pairs = rawHeaders.flatMap((name, at) => (at % 2 === 0 ? [[name, rawHeaders[at + 1] ?? ''] as const] : []));
  return { status, reason, headers: collectHeaders(pairs), body: body(), close: async () => deadline.release() };
}

function explain(error: unknown, signal: AbortSignal): unknown {
  if (signal.aborted || (error instanceof TsibleError && error.code !== 'dial-failed')) return error;
  const { code = '', syscall = '' } = error as NodeJS.ErrnoException;
  return DROPPED.includes(code)
    ? new RequestError('the connection was closed early', true)
    : new RequestError(reasonOf(error), false, code === 'dial-failed' || syscall === 'connect');
}
