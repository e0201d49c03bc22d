import type { HttpRequest, ResponseHead } from './message.js';
import { joinUrl, percentEncoded, WrittenUrl } from './url.js';

export const REDIRECT_POLICIES = ['all', 'no', 'none', 'safe', 'urllib2', 'yes'] as const;
export type RedirectPolicy = (typeof REDIRECT_POLICIES)[number];

const REDIRECTS = [301, 302, 303, 307, 308];
const BODY_HEADERS = ['content-type', 'content-length', 'transfer-encoding'];

/** A response's `Location`, made absolute. */
export function locationOf({ headers }: ResponseHead, base: URL): string | undefined {
  const location = headers.get('location')?.[0];
  return location && joinUrl(base, location);
}

/** The request that follows a redirect, if the response is one, to a place on the web, and the policy allows it. */
export function redirected(
  request: HttpRequest,
  { status, headers }: ResponseHead,
  policy: RedirectPolicy,
  unredirected: readonly string[],
): HttpRequest | undefined {
  const location = (headers.get('location') ?? headers.get('uri'))?.[0];
  if (location === undefined || !REDIRECTS.includes(status) || !allows(policy, request.method, status))
    return undefined;
  const url = WrittenUrl.from(joinUrl(request.url, percentEncoded(location, 'latin1')));
  if (url === undefined || !/^https?:$/.test(url.protocol)) return undefined;
  const repeats = status >= 307;
  const keepsMethod = repeats || request.method === 'HEAD' || (status === 301 && request.method !== 'POST');
  const dropped = [...unredirected.map((name) => name.toLowerCase()), ...(repeats ? [] : BODY_HEADERS)];
  return {
    url,
    method: keepsMethod ? request.method : 'GET',
    headers: withoutHeaders(request.headers, dropped),
    body: repeats ? request.body : undefined,
  };
}

export function withoutHeaders(headers: HttpRequest['headers'], names: readonly string[]): HttpRequest['headers'] {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !names.includes(name)));
}

function allows(policy: RedirectPolicy, method: string, status: number): boolean {
  if (policy === 'no' || policy === 'none') return false;
  if (policy === 'all' || policy === 'yes' || method === 'GET' || method === 'HEAD') return true;
  return policy === 'urllib2' && method === 'POST' && status <= 303;
}
