import { posix } from 'node:path';
import {
  type Dict,
  ModuleError,
  param,
  type ResponseHead,
  targetOf,
  toText,
  WrittenUrl,
  withoutPassword,
} from '@tsible/core/module';

/** How to connect. Paths are on the target. */
export interface ConnectOptions {
  /** Seconds of silence after which a request fails. */
  readonly timeout: number;
  readonly validate_certs: boolean;
  readonly use_proxy: boolean;
  readonly ca_path?: string | undefined;
  readonly client_cert?: string | undefined;
  readonly client_key?: string | undefined;
  readonly ciphers?: readonly string[] | undefined;
  readonly unix_socket?: string | undefined;
  /** In-memory certificates and key. Each replaces the matching path option. */
  readonly pem?: Readonly<Record<'ca' | 'cert' | 'key', Buffer | undefined>> | undefined;
  /** The name that the server's certificate must have, if it is not the URL's. */
  readonly serverName?: string | undefined;
  /** The proxy to use when `use_proxy` is off. */
  readonly proxyUrl?: URL | undefined;
}

/** The options of every module that makes a request. */
export const requestParams = {
  url: param.str({ required: true }),
  headers: param.dict(),
  force: param.bool({ default: false, aliases: ['thirsty'] }),
  http_agent: param.str({ default: 'ansible-httpget' }),
  use_proxy: param.bool({ default: true }),
  validate_certs: param.bool({ default: true }),
  url_password: param.str({ aliases: ['password'], secret: true }),
  force_basic_auth: param.bool({ default: false }),
  client_cert: param.path(),
  client_key: param.path(),
  ciphers: param.list(param.str()),
  decompress: param.bool({ default: true }),
  unredirected_headers: param.list(param.str(), { default: [] }),
  use_gssapi: param.bool({ default: false }),
  use_netrc: param.bool({ default: true }),
};

export function parseUrl(text: string, schemes: readonly string[] = ['http:', 'https:']): URL {
  const url = WrittenUrl.from(text);
  if (url && schemes.includes(url.protocol)) return url;
  if (url?.protocol === 'ftp:') throw new ModuleError('option-unimplemented', 'FTP is not implemented.');
  throw new ModuleError('url-invalid', `unknown url type: '${withoutPassword(text)}'`, {
    hint: 'A URL starts with http:// or https://.',
    result: { status: -1 },
  });
}

/** The task's headers, and those that make the request conditional on a file's time. */
export function requestHeaders(
  given: Dict | undefined,
  force: boolean,
  mtime: number | undefined,
): Record<string, string> {
  const condition = mtime === undefined ? {} : { 'if-modified-since': new Date(mtime * 1000).toUTCString() };
  const own = Array.from(given ?? [], ([name, value]) => [toText(name).toLowerCase(), toText(value)]);
  return { ...(force ? { 'cache-control': 'no-cache' } : condition), ...Object.fromEntries(own) };
}

/** Ansible's summary of a response. */
export function summaryOf(response: ResponseHead): string {
  const { status, reason } = response;
  return status >= 200 && status < 300
    ? `OK (${response.headers.get('content-length')?.[0] ?? 'unknown'} bytes)`
    : `HTTP Error ${status}: ${reason}`;
}

/** The name that the server suggests, or else the last part of the URL. It is never a path. */
export function fileNameOf(url: URL, disposition = ''): string {
  const [, quoted, bare] = /(?:^|;)\s*filename\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^;]+))/i.exec(disposition) ?? [];
  const suggested = Buffer.from(quoted?.replace(/\\(.)/g, '$1') ?? bare?.trim() ?? '', 'latin1').toString();
  const names = [posix.basename(suggested), lastSegmentOf(url)];
  return names.find((name) => !['', '.', '..'].includes(name)) ?? 'index.html';
}

export function lastSegmentOf(url: URL): string {
  return targetOf(url).replace(/\?.*/, '').split('/').at(-1) ?? '';
}

export function secondsSince(start: number): number {
  return Math.floor((performance.now() - start) / 1000);
}
