import { ModuleError, type Upload } from '@tsible/core/module';

export interface HttpRequest {
  readonly url: URL;
  readonly method: string;
  /** By name in lower case. */
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: Upload | undefined;
}

export interface HttpResponse {
  readonly status: number;
  readonly reason: string;
  /** Each value of each header, by name in lower case. */
  readonly headers: ReadonlyMap<string, readonly string[]>;
  readonly body: AsyncIterable<Buffer>;
  /** Lets go of the connection. It must be called, whether or not the body was read. */
  close(): Promise<void>;
}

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
  /** Certificates and a key that are in no file. Each stands in for its path. */
  readonly pem?: Pem | undefined;
  /** The name that the server's certificate must have, if it is not the URL's. */
  readonly serverName?: string | undefined;
  /** The proxy to use when `use_proxy` is off. */
  readonly proxyUrl?: URL | undefined;
}

export type Pem = Readonly<Record<'ca' | 'cert' | 'key', Buffer | undefined>>;

/**
 * No whole response came. `dropped` means that the peer was there and then went away, so another try may succeed.
 * `unanswered` means that it could not be reached, or kept silent.
 */
export class RequestError extends ModuleError {
  constructor(
    readonly reason: string,
    readonly dropped = false,
    readonly unanswered = false,
  ) {
    super('request-failed', `Request failed: ${reason}`);
  }
}

export function headerOf({ headers }: Pick<HttpResponse, 'headers'>, name: string): string | undefined {
  return headers.get(name)?.join(', ');
}

export function collectHeaders(pairs: Iterable<readonly [string, string]>): Map<string, string[]> {
  const headers = new Map<string, string[]>();
  for (const [name, value] of pairs)
    headers.set(name.toLowerCase(), [...(headers.get(name.toLowerCase()) ?? []), value]);
  return headers;
}

export function basicAuthorization(user: string, password: string): string {
  return `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;
}

/** A URL's host, with no brackets around an IPv6 address, and its port. */
export function endpointOf({ hostname, port, protocol }: URL): { address: string; port: number } {
  return { address: hostname.replace(/^\[|\]$/g, ''), port: Number(port || (protocol === 'https:' ? 443 : 80)) };
}
