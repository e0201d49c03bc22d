import { pipeline } from 'node:stream';
import type { SecureContextOptions } from 'node:tls';
import { type Host, ModuleError, reasonOf, TsibleError } from '@tsible/core/module';
import { type CredentialOptions, credentialsFor } from './credentials.js';
import { sendWithCurl } from './curl.js';
import { sendDirect } from './direct.js';
import { type ConnectOptions, type HttpRequest, type HttpResponse, headerOf, RequestError } from './message.js';
import { proxyFor } from './proxy.js';
import { mayShareSecrets, type RedirectPolicy, redirected } from './redirects.js';
import { readTrust } from './trust.js';

export interface ClientOptions extends ConnectOptions, CredentialOptions {
  readonly follow_redirects: RedirectPolicy;
  readonly unredirected_headers: readonly string[];
  readonly http_agent: string;
  readonly decompress: boolean;
}

export interface FinalResponse extends HttpResponse {
  /** Where the last redirect led. */
  readonly url: URL;
  readonly redirected: boolean;
  /** Those that the last host set. */
  readonly cookies: ReadonlyMap<string, string>;
}

const MAX_REDIRECTS = 10;

/** HTTP and HTTPS as the target would speak them: from its network, with its proxy and its authorities. It never retries. */
export class HttpClient {
  #trust: Promise<SecureContextOptions> | undefined;
  #needsCurl: boolean;

  constructor(
    private readonly context: { readonly host: Host; readonly signal: AbortSignal },
    private readonly options: ClientOptions,
  ) {
    this.#needsCurl = options.unix_socket !== undefined;
  }

  /** Follows redirects and answers a request for a password. */
  async fetch(first: HttpRequest): Promise<FinalResponse> {
    const { options } = this;
    const credentials = await credentialsFor(first.url, options, this.context.host);
    const authorized = (request: HttpRequest): HttpRequest =>
      credentials ? { ...request, headers: { ...request.headers, authorization: credentials.authorization } } : request;
    const cookies = new Map<string, string>();
    let request = credentials?.unasked && !first.headers.authorization ? authorized(first) : first;
    for (let hops = 0; ; hops++) {
      let response = await this.#send(request, cookies);
      if (
        credentials &&
        !credentials.unasked &&
        mayShareSecrets(first.url, request.url) &&
        (await asksForPassword(response, hops > 0 && first.method !== 'GET'))
      ) {
        response = await this.#send(authorized(request), cookies);
      }
      const next = redirected(request, response, options.follow_redirects, options.unredirected_headers);
      if (next === undefined || hops === MAX_REDIRECTS) {
        const isCompressed = options.decompress && headerOf(response, 'content-encoding')?.toLowerCase() === 'gzip';
        const body = isCompressed && request.method !== 'HEAD' ? gunzip(response.body) : response.body;
        return { ...response, body, url: request.url, redirected: hops > 0, cookies };
      }
      await response.close();
      if (!mayShareSecrets(request.url, next.url)) cookies.clear();
      request = next;
    }
  }

  async #send(given: HttpRequest, cookies: Map<string, string>): Promise<HttpResponse> {
    const standard = { 'accept-encoding': 'identity', 'user-agent': this.options.http_agent, connection: 'close' };
    const headers = { ...standard, ...(cookies.size > 0 && { cookie: cookieHeader(cookies) }), ...given.headers };
    checkHeaders(headers);
    const response = await this.#exchange({ ...given, headers });
    for (const cookie of response.headers.get('set-cookie') ?? []) {
      const [, name, value = ''] = /^([^=;]+)=([^;]*)/.exec(cookie) ?? [];
      if (name !== undefined) cookies.set(name.trim(), value.trim());
    }
    return response;
  }

  async #exchange(request: HttpRequest): Promise<HttpResponse> {
    const { options } = this;
    const { host, signal } = this.context;
    const proxy = options.use_proxy ? proxyFor(request.url, (await host.identity()).env) : options.proxyUrl;
    const trust = (): Promise<SecureContextOptions> => {
      this.#trust ??= readTrust(host, options);
      return this.#trust;
    };
    const route = { host, signal, options, proxy, trust };
    try {
      if (!this.#needsCurl) return await sendDirect(route, request);
    } catch (error) {
      if (!(error instanceof TsibleError && error.code === 'forwarding-prohibited')) throw error;
      this.#needsCurl = true;
    }
    return sendWithCurl(route, request);
  }
}

export function cookieHeader(cookies: ReadonlyMap<string, string>): string {
  return Array.from(cookies, ([name, value]) => `${name}=${value}`).join('; ');
}

/** If so, the response is closed. A request that `mayHaveActed` before a redirect must not be sent again by the bridge. */
async function asksForPassword(response: HttpResponse, mayHaveActed: boolean): Promise<boolean> {
  const challenge = response.status === 401 ? (headerOf(response, 'www-authenticate') ?? '') : '';
  if (!/(?:^|,)\s*(?:basic|digest)\b/i.test(challenge)) return false;
  await response.close();
  if (/(?:^|,)\s*basic\b/i.test(challenge)) return true;
  const code = mayHaveActed ? 'request-failed' : 'option-unimplemented';
  throw new ModuleError(code, 'The server asks for Digest authentication, which is not implemented.');
}

function checkHeaders(headers: HttpRequest['headers']): void {
  const bad = Object.entries(headers).find(
    ([name, value]) => !/^[\w!#$%&'*+.^`|~-]+$/.test(name) || /[^\t -~\x80-\xff]/.test(value),
  );
  if (bad === undefined) return;
  throw new ModuleError(
    'header-invalid',
    `The header ${JSON.stringify(bad[0])} holds a character that HTTP does not allow.`,
    {
      hint: 'A value that was read from a file may end with a newline; the trim filter removes it.',
    },
  );
}

async function* gunzip(body: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const { createGunzip } = await import('node:zlib');
  try {
    yield* pipeline(body, createGunzip(), () => {});
  } catch (error) {
    throw error instanceof TsibleError ? error : new RequestError(`the gzip data is broken: ${reasonOf(error)}`);
  }
}
