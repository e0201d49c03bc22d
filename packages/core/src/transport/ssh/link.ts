import type { Transport } from '../transport.js';

/** One logged-in connection. */
export interface Link extends Pick<Transport, 'open' | 'dial' | 'close'> {
  readonly alive: boolean;
}

export const KEEPALIVE_SECONDS = 15;

/** As in OpenSSH, the connection timeout covers only reaching the server. Authentication may take this long. */
export const LOGIN_MS = 120_000;
