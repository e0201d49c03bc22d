import { isIP } from 'node:net';
import { endpointOf, targetOf } from './url.js';

export interface Cookie {
  readonly name: string;
  /** `null` for a cookie that was set without `=`. */
  readonly value: string | null;
  /** With a dot in front where it covers subdomains too. */
  readonly domain: string;
  readonly path: string;
  readonly isSecure: boolean;
}

/** The cookies that servers set during one request and its redirects, scoped as in RFC 6265. */
export class CookieJar {
  readonly #cookies = new Map<string, Cookie>();

  /** Grouped by domain and then by path, which is the order of Ansible's `cookies_string`. */
  all(): Cookie[] {
    const cookies = [...this.#cookies.values()];
    const first = (cookie: Cookie, ...keys: (keyof Cookie)[]): number =>
      cookies.findIndex((other) => keys.every((key) => other[key] === cookie[key]));
    return cookies.toSorted(
      (a, b) => first(a, 'domain') - first(b, 'domain') || first(a, 'domain', 'path') - first(b, 'domain', 'path'),
    );
  }

  /** Takes one `Set-Cookie` header. A cookie for a domain that the host is not in is dropped. */
  store(header: string, url: URL): void {
    const [[name, value] = ['', null], ...rest] = header.split(';').map(splitPair);
    const attributes = new Map(rest.map(([key, text]) => [key.toLowerCase(), text ?? '']));
    const { address } = endpointOf(url);
    const named = attributes.get('domain')?.toLowerCase().replace(/^\./, '');
    const domain = named ? `.${named}` : address;
    const isTopLevel = named && !named.includes('.') && named !== address;
    if (name === '' || isTopLevel || !coversHost(domain, address)) return;
    const given = attributes.get('path');
    const path = given?.startsWith('/') ? given : pathOf(url).replace(/\/[^/]*$/, '') || '/';
    const key = JSON.stringify([domain, path, name]);
    if (hasExpired(attributes)) this.#cookies.delete(key);
    else this.#cookies.set(key, { name, value, domain, path, isSecure: attributes.has('secure') });
  }

  /** The `Cookie` header for a request; empty if no cookie applies. */
  headerFor(url: URL): string {
    return this.all()
      .filter(({ domain, path }) => coversHost(domain, endpointOf(url).address) && coversPath(path, pathOf(url)))
      .filter(({ isSecure }) => !isSecure || url.protocol === 'https:')
      .sort((a, b) => b.path.length - a.path.length)
      .map(({ name, value }) => (value === null ? name : `${name}=${value}`))
      .join('; ');
  }
}

function splitPair(text: string): [string, string | null] {
  const [name = '', value] = text.split(/=(.*)/s);
  return [name.trim(), value?.trim() ?? null];
}

function pathOf(url: URL): string {
  return targetOf(url).replace(/\?.*/, '');
}

function coversHost(domain: string, host: string): boolean {
  return domain === host || domain === `.${host}` || (domain.startsWith('.') && !isIP(host) && host.endsWith(domain));
}

function coversPath(scope: string, path: string): boolean {
  return path === scope || path.startsWith(scope.replace(/\/?$/, '/'));
}

function hasExpired(attributes: ReadonlyMap<string, string>): boolean {
  const maxAge = attributes.get('max-age');
  return maxAge ? Number(maxAge) <= 0 : Date.parse(attributes.get('expires') ?? '') <= Date.now();
}
