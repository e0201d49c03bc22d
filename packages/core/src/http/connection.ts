import { once } from 'node:events';
import { isIP } from 'node:net';
import type { Duplex } from 'node:stream';
import type { SecureContextOptions } from 'node:tls';
import { reasonOf, TsibleError } from '../errors/index.js';
import { Deadline } from './deadline.js';
import { type HttpRequest, type HttpResponse, RequestError } from './message.js';
import { proxyHeaders } from './proxy.js';
import { withoutHeaders } from './redirects.js';
import { closedEarly, ResponseReader } from './response.js';
import { endpointOf, targetOf } from './url.js';

/** How to connect to one server. */
export interface HttpRoute {
  /** Seconds of silence after which a request fails. */
  readonly timeout: number;
  readonly checksCertificates: boolean;
  /** The name that the server's certificate must have, if it is not the URL's. */
  readonly serverName?: string | undefined;
  readonly proxy: URL | undefined;
  readonly signal: AbortSignal;
  dial(address: string, port: number): Promise<Duplex>;
  trust(): Promise<SecureContextOptions>;
}

const DROPPED = ['ECONNRESET', 'EPIPE', 'ERR_STREAM_PREMATURE_CLOSE'];
const UPLOAD_CHUNK_BYTES = 1024 * 1024;
/** Servers want a length with these even when there is no body. */
const METHODS_WITH_BODY = ['POST', 'PUT', 'PATCH'];

/** One request on a connection of its own. */
export async function sendRequest(route: HttpRoute, request: HttpRequest): Promise<HttpResponse> {
  const deadline = new Deadline(route.timeout, route.signal, () => new RequestError('timed out', false, true));
  try {
    const socket = await connect(route, request, deadline);
    socket.write(requestHead(request, route.proxy));
    // A server may refuse a body before it has all of it, so the answer is read meanwhile.
    const answer = new ResponseReader(received(socket, deadline)).read(request.method);
    const response = await Promise.race([answer, writeBody(socket, request, deadline).then(() => answer)]);
    return { ...response, close: async () => deadline.release() };
  } catch (error) {
    deadline.release();
    throw explain(error, route.signal);
  }
}

async function connect(route: HttpRoute, { url, headers }: HttpRequest, deadline: Deadline): Promise<Duplex> {
  const first = route.proxy ?? url;
  const { address, port } = endpointOf(first);
  const dialled = await deadline.race(route.dial(address, port).then((socket) => deadline.own(socket)));
  const socket = await secure(route, dialled, first, deadline);
  if (route.proxy === undefined || url.protocol === 'http:') return socket;
  const authority = `${url.hostname}:${endpointOf(url).port}`;
  const given = headers['proxy-authorization'];
  const login = { ...(given && { 'proxy-authorization': given }), ...proxyHeaders(route.proxy) };
  socket.write(headOf('CONNECT', authority, { host: authority, ...login }));
  const bytes = received(socket, deadline);
  const { status, reason } = await new ResponseReader(bytes).read('CONNECT');
  if (status !== 200) throw new RequestError(`Tunnel connection failed: ${status} ${reason}`);
  await bytes.return(undefined);
  return secure(route, socket, url, deadline);
}

async function secure(route: HttpRoute, socket: Duplex, url: URL, deadline: Deadline): Promise<Duplex> {
  if (url.protocol !== 'https:') return socket;
  // Node's TLS is slow to load, and few runs need it.
  const [tls, trust] = await Promise.all([import('node:tls'), route.trust()]);
  const address = (url !== route.proxy && route.serverName) || endpointOf(url).address;
  const names = { host: address, servername: isIP(address) ? undefined : address };
  // As in Python 3.13, an intermediate authority is trusted without its root.
  const secureContext = tls.createSecureContext({ ...trust, allowPartialTrustChain: true });
  const secured = deadline.own(
    tls.connect({ ...names, socket, secureContext, rejectUnauthorized: route.checksCertificates }),
  );
  await deadline.race(once(secured, 'secureConnect'));
  return secured;
}

function requestHead(request: HttpRequest, proxy: URL | undefined): Buffer {
  const { url, method, headers, body } = request;
  const length = body?.length ?? (METHODS_WITH_BODY.includes(method) ? 0 : undefined);
  const own = { host: url.host, ...headers };
  const all = length === undefined || isChunked(request) ? own : { ...own, 'content-length': String(length) };
  if (proxy === undefined) return headOf(method, targetOf(url), all);
  return url.protocol === 'http:'
    ? headOf(method, `${url.origin}${targetOf(url)}`, { ...all, ...proxyHeaders(proxy) })
    : headOf(method, targetOf(url), withoutHeaders(all, ['proxy-authorization']));
}

/** Some servers want each word of a header's name to begin with a capital, as Python writes it. */
function headOf(method: string, target: string, headers: HttpRequest['headers']): Buffer {
  const lines = Object.entries(headers).map(
    ([name, value]) => `${name.replace(/(?<![a-z])[a-z]/g, (first) => first.toUpperCase())}: ${value}\r\n`,
  );
  return Buffer.from(`${method} ${target} HTTP/1.1\r\n${lines.join('')}\r\n`, 'latin1');
}

function isChunked({ headers }: HttpRequest): boolean {
  return headers['transfer-encoding']?.toLowerCase() === 'chunked';
}

async function writeBody(socket: Duplex, request: HttpRequest, deadline: Deadline): Promise<void> {
  const { body } = request;
  const write = (data: Uint8Array): Promise<unknown> =>
    deadline.race(new Promise((written) => socket.write(data, written)));
  for await (const chunk of body instanceof Uint8Array ? [body] : (body?.open() ?? [])) {
    for (let at = 0; at < chunk.length; at += UPLOAD_CHUNK_BYTES) {
      const piece = chunk.subarray(at, at + UPLOAD_CHUNK_BYTES);
      await write(isChunked(request) ? asChunk(piece) : piece);
    }
  }
  if (isChunked(request)) await write(asChunk(Buffer.alloc(0)));
}

function asChunk(bytes: Uint8Array): Buffer {
  return Buffer.concat([Buffer.from(`${bytes.length.toString(16)}\r\n`), bytes, Buffer.from('\r\n')]);
}

/** Ending this generator leaves the socket open, for the TLS that follows a proxy's answer. */
async function* received(socket: Duplex, deadline: Deadline): AsyncGenerator<Buffer, undefined> {
  const chunks = socket.iterator({ destroyOnReturn: false });
  try {
    yield* deadline.each<Buffer>(chunks);
  } catch (error) {
    throw explain(error, deadline.signal);
  } finally {
    void chunks.return?.();
  }
}

function explain(error: unknown, signal: AbortSignal): unknown {
  if (signal.aborted || (error instanceof TsibleError && error.code !== 'dial-failed')) return error;
  const { code = '', syscall = '' } = error as NodeJS.ErrnoException;
  return DROPPED.includes(code)
    ? closedEarly()
    : new RequestError(reasonOf(error), false, code === 'dial-failed' || syscall === 'connect');
}
