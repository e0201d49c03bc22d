import { TsibleError } from '../errors/index.js';

export interface HttpRequest {
  readonly url: URL;
  readonly method: string;
  /** By name in lower case. */
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: Buffer | { readonly length: number; open(): AsyncIterable<Uint8Array> } | undefined;
}

export interface ResponseHead {
  readonly status: number;
  readonly reason: string;
  /** Each value of each header, by name in lower case. One character is one byte. */
  readonly headers: ReadonlyMap<string, readonly string[]>;
}

export interface HttpResponse extends ResponseHead {
  readonly body: AsyncIterable<Buffer>;
  /** Closes the connection. It must be called, whether or not the body was read. */
  close(): Promise<void>;
}

/** Makes one request, and follows no redirect. */
export type Send = (request: HttpRequest) => Promise<HttpResponse>;

/**
 * No complete response arrived. `dropped` means that the peer closed the connection, so a retry may succeed.
 * `unanswered` means that it was unreachable or timed out.
 */
export class RequestError extends TsibleError {
  constructor(
    readonly reason: string,
    readonly dropped = false,
    readonly unanswered = false,
  ) {
    super('request-failed', `Request failed: ${reason}`);
  }
}

export function headerOf({ headers }: Pick<ResponseHead, 'headers'>, name: string): string | undefined {
  return headers.get(name)?.join(', ');
}
