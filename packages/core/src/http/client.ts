import { pipeline } from 'node:stream';
import { reasonOf, TsibleError } from '../errors/index.js';
import { answerChallenge } from './challenges.js';
import { type Cookie, CookieJar } from './cookies.js';
import { basicAuthorization, type Credentials } from './credentials.js';
import { type HttpRequest, type HttpResponse, headerOf, RequestError, type Send } from './message.js';
import { type RedirectPolicy, redirected, withoutHeaders } from './redirects.js';
import { isWithinOrigin } from './url.js';

export interface FetchOptions {
  readonly follow_redirects: RedirectPolicy;
  readonly unredirected_headers: readonly string[];
  readonly http_agent: string;
  readonly decompress: boolean;
}

export interface FinalResponse extends HttpResponse {
  /** Where the last redirect led. */
  readonly url: URL;
  readonly redirected: boolean;
  readonly cookies: readonly Cookie[];
}

const MAX_REDIRECTS = 10;
/** These headers are sent only to the origin of the first request. */
const ORIGIN_HEADERS = ['authorization', 'proxy-authorization', 'cookie', 'host'];

/** Follows redirects, keeps cookies and answers a request for a password. It never retries. */
export async function fetchResponse(
  send: Send,
  first: HttpRequest,
  options: FetchOptions,
  credentials?: Credentials,
): Promise<FinalResponse> {
  const jar = new CookieJar();

  async function exchange(request: HttpRequest): Promise<HttpResponse> {
    const cookie = jar.headerFor(request.url);
    const own = isWithinOrigin(first.url, request.url)
      ? request.headers
      : withoutHeaders(request.headers, ORIGIN_HEADERS);
    checkHeaders({ ...own, 'user-agent': options.http_agent });
    const standard = { 'accept-encoding': 'identity', 'user-agent': options.http_agent, ...(cookie && { cookie }) };
    const response = await send({ ...request, headers: { ...standard, ...own, connection: 'close' } });
    for (const header of response.headers.get('set-cookie') ?? []) jar.store(header, request.url);
    return response;
  }

  async function exchangeWithLogin(request: HttpRequest): Promise<HttpResponse> {
    const response = await exchange(request);
    const mayAnswer = credentials?.isPreemptive === false && isWithinOrigin(first.url, request.url);
    const answer = mayAnswer ? answerChallenge(response, request, credentials) : undefined;
    if (answer === undefined) return response;
    await response.close();
    return exchange(authorized(request, answer));
  }

  let request = credentials?.isPreemptive
    ? authorized(first, basicAuthorization(credentials.user, credentials.password))
    : first;
  for (let hops = 0; ; hops++) {
    const response = await exchangeWithLogin(request);
    const next = redirected(request, response, options.follow_redirects, options.unredirected_headers);
    if (next === undefined || hops === MAX_REDIRECTS) {
      const isCompressed = options.decompress && headerOf(response, 'content-encoding')?.toLowerCase() === 'gzip';
      const body = isCompressed ? gunzip(response.body) : response.body;
      return { ...response, body, url: request.url, redirected: hops > 0, cookies: jar.all() };
    }
    await response.close();
    request = next;
  }
}

function authorized(request: HttpRequest, authorization: string): HttpRequest {
  return { ...request, headers: { ...request.headers, authorization } };
}

function checkHeaders(headers: HttpRequest['headers']): void {
  const bad = Object.entries(headers).find(
    ([name, value]) => !/^[\w!#$%&'*+.^`|~-]+$/.test(name) || /[^\t -~\x80-\xff]/.test(value),
  );
  if (bad === undefined) return;
  const message = `The header ${JSON.stringify(bad[0])} holds a character that HTTP does not allow.`;
  throw new TsibleError('header-invalid', message, {
    hint: 'A value that was read from a file may end with a newline; the trim filter removes it.',
  });
}

/** An empty body, as after HEAD or with a 304, is not broken data. */
async function* gunzip(body: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const { createGunzip } = await import('node:zlib');
  let isEmpty = true;
  async function* compressed(): AsyncGenerator<Buffer> {
    for await (const bytes of body) {
      isEmpty &&= bytes.length === 0;
      yield bytes;
    }
  }
  try {
    yield* pipeline(compressed(), createGunzip(), () => {});
  } catch (error) {
    if (error instanceof TsibleError) throw error;
    if (!isEmpty) throw new RequestError(`the gzip data is broken: ${reasonOf(error)}`);
  }
}
