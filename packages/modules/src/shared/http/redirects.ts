import { type HttpRequest, type HttpResponse, headerOf } from './message.js';

export const REDIRECT_POLICIES = ['all', 'no', 'none', 'safe', 'urllib2', 'yes'] as const;
export type RedirectPolicy = (typeof REDIRECT_POLICIES)[number];

const REDIRECTS = [301, 302, 303, 307, 308];
const BODY_HEADERS = ['content-type', 'content-length', 'transfer-encoding'];

/** Where a response points, if that is a place on the web. */
export function locationOf(response: Pick<HttpResponse, 'headers'>, base: URL): URL | undefined {
  const location = headerOf(response, 'location');
  const url = location !== undefined && URL.canParse(location, base.href) ? new URL(location, base) : undefined;
  return url && /^https?:$/.test(url.protocol) ? url : undefined;
}

/** Credentials are for one host, and never go from HTTPS to plain HTTP. */
export function mayShareSecrets(from: URL, to: URL): boolean {
  return from.hostname === to.hostname && (from.protocol === 'http:' || to.protocol === 'https:');
}

/** The request that follows a redirect, if the response is one and the policy allows it. */
export function redirected(
  request: HttpRequest,
  response: Pick<HttpResponse, 'status' | 'headers'>,
  policy: RedirectPolicy,
  unredirected: readonly string[],
): HttpRequest | undefined {
  const { status } = response;
  const url = locationOf(response, request.url);
  if (url === undefined || !REDIRECTS.includes(status) || !allows(policy, request.method, status)) return undefined;
  const repeats = status >= 307;
  const keepsMethod = repeats || request.method === 'HEAD' || (status === 301 && request.method !== 'POST');
  const dropped = [
    ...unredirected.map((name) => name.toLowerCase()),
    ...(repeats ? [] : BODY_HEADERS),
    ...(mayShareSecrets(request.url, url) ? [] : ['authorization', 'cookie', 'host']),
  ];
  const headers = Object.fromEntries(Object.entries(request.headers).filter(([name]) => !dropped.includes(name)));
  return { url, headers, method: keepsMethod ? request.method : 'GET', body: repeats ? request.body : undefined };
}

function allows(policy: RedirectPolicy, method: string, status: number): boolean {
  if (policy === 'no' || policy === 'none') return false;
  if (policy === 'all' || policy === 'yes' || method === 'GET' || method === 'HEAD') return true;
  return policy === 'urllib2' && method === 'POST' && status <= 303;
}
