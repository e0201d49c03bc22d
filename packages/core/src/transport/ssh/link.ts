import type { Transport } from '../transport.js';

/** One logged-in connection. */
export interface Link extends Pick<Transport, 'open' | 'dial' | 'close'> {
  readonly alive: boolean;
}

export const KEEPALIVE_SECONDS = 15;

/** As in OpenSSH, the connection's timeout covers only the way to the server; a login may take this long. */
export const LOGIN_MS = 120_000;
