// Python's `urllib.parse`, which splits a URL without validating or normalising it as `URL` does.
import { ValueError } from '../../errors/index.js';
import { encodeText } from './codecs.js';

export interface UrlParts {
  readonly scheme: string;
  readonly netloc: string;
  readonly path: string;
  readonly query: string;
  readonly fragment: string;
}

const PARTS = /^(?:([a-zA-Z][a-zA-Z\d+.-]*):)?(?:\/\/([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#(.*))?$/s;

export function splitUrl(url: string): UrlParts {
  const [, scheme = '', netloc = '', path = '', query = '', fragment = ''] =
    PARTS.exec(url.trimStart().replace(/[\t\r\n]/g, '')) ?? [];
  return { scheme: scheme.toLowerCase(), netloc, path, query, fragment };
}

export function splitAuthority(
  netloc: string,
): Record<'username' | 'password' | 'hostname' | 'port', string | number | null> {
  const [, username = null, password = null, address = ''] = /^(?:([^:]*)(?::(.*))?@)?([^@]*)$/s.exec(netloc) ?? [];
  const [, bracketed, bare = bracketed, port = ''] = /^(?:\[([^\]]*)\][^:]*|([^:]*))(?::(.*))?$/s.exec(address) ?? [];
  if (!/^\d*$/.test(port) || Number(port) > 65535) throw new ValueError('bad-url', `'${port}' is not a port`);
  return {
    username,
    password,
    hostname: bare?.replace(/^[^%]*/, (name) => name.toLowerCase()) || null,
    port: port ? Number(port) : null,
  };
}

export function quoteUrl(text: string, { forQuery = false } = {}): string {
  const escaped = (run: string): string => encodeText(run).toString('hex').toUpperCase().replace(/../g, '%$&');
  return forQuery ? text.replace(/[^\w.~ -]+/g, escaped).replaceAll(' ', '+') : text.replace(/[^\w.~/-]+/g, escaped);
}

export function unquoteUrl(text: string): string {
  return text
    .replaceAll('+', ' ')
    .replace(/(?:%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
}
