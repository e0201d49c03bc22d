const PARTS = /^(?:([a-z][a-z\d+.-]*:))?(\/\/[^/?#]*)?([^?#]*)(\?[^#]*)?(#.*)?$/is;

/**
 * A URL that keeps its path and query as they were written. `URL` alone resolves `..` and rewrites quotes and
 * backslashes, which breaks a signed address and names another key in a store.
 */
export class WrittenUrl extends URL {
  readonly text: string;
  readonly target: string;

  private constructor(text: string) {
    super(text);
    const [, , , path, query = ''] = PARTS.exec(text) ?? [];
    this.text = text;
    this.target = percentEncoded(`${path || '/'}${query}`, 'utf8');
  }

  /** `undefined` if the text is not an absolute URL. */
  static from(text: string): WrittenUrl | undefined {
    return URL.canParse(text.trim()) ? new WrittenUrl(text.trim()) : undefined;
  }
}

/** The path and query for the request line. */
export function targetOf(url: URL): string {
  return url instanceof WrittenUrl ? url.target : `${url.pathname}${url.search}`;
}

/** Escapes only what a request line cannot hold: spaces, control characters and all beyond ASCII. */
export function percentEncoded(text: string, encoding: 'utf8' | 'latin1'): string {
  return text.replace(/[^!-~]+/g, (run) =>
    Buffer.from(run, encoding).toString('hex').toUpperCase().replace(/../g, '%$&'),
  );
}

/** A reference made absolute. As in Python, dot segments are resolved only in a reference that names no host. */
export function joinUrl(base: URL, reference: string): string {
  const [, scheme = base.protocol, authority, path = '', query, fragment = ''] = PARTS.exec(reference) ?? [];
  if (authority !== undefined || scheme !== base.protocol)
    return `${scheme}${authority ?? ''}${path || '/'}${query ?? ''}${fragment}`;
  const [basePath = '', baseQuery = ''] = targetOf(base).split(/(\?.*)/);
  if (path === '') return `${base.origin}${basePath}${query ?? baseQuery}${fragment}`;
  const whole = path.startsWith('/') ? path : basePath.replace(/[^/]*$/, () => path);
  return `${base.origin}${withoutDotSegments(whole)}${query ?? ''}${fragment}`;
}

function withoutDotSegments(path: string): string {
  const kept: string[] = [];
  const segments = path.replace(/\/\.\.?$/, '$&/').split('/');
  for (const segment of segments.slice(1)) {
    if (segment === '..') kept.pop();
    else if (segment !== '.') kept.push(segment);
  }
  return `/${kept.join('/')}`;
}

/** A URL's host, with no brackets around an IPv6 address, and its port. */
export function endpointOf({ hostname, port, protocol }: URL): { address: string; port: number } {
  return { address: hostname.replace(/^\[|\]$/g, ''), port: Number(port || (protocol === 'https:' ? 443 : 80)) };
}

/** Whether credentials for `home` may go to `url`: the same origin, or its upgrade from port 80 to HTTPS on 443. */
export function isWithinOrigin(home: URL, url: URL): boolean {
  const isUpgrade = url.protocol === 'https:' && url.port === '' && home.port === '' && url.hostname === home.hostname;
  return url.origin === home.origin || isUpgrade;
}

export function withoutPassword(url: string): string {
  return url.replace(/(?<=\/\/[^/:@]*:)[^/]*(?=@)/, '********');
}
