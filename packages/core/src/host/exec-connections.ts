import { abortable } from '../transport/index.js';
import type { ConnectionSettings } from './connections.js';
import type { ExecConnection, ExecResult, ExecRoute } from './exec-route.js';
import { keyOf } from './logins.js';
import { NamedLocks } from './shell/locks.js';

/** The connections to one host, for all of its routes. Another is opened when all are busy. */
export class ExecLogin {
  readonly locks = new NamedLocks();
  readonly #idle = new Map<string, ExecConnection[]>();

  async exec(route: ExecRoute, command: string, stdin: Buffer, signal: AbortSignal): Promise<ExecResult> {
    signal.throwIfAborted();
    const connection = this.#idle.get(route.key)?.pop() ?? route.open();
    try {
      const result = await abortable(connection.exec(command, stdin), signal);
      this.#idle.set(route.key, [...(this.#idle.get(route.key) ?? []), connection]);
      return result;
    } catch (error) {
      await connection.kill();
      throw error;
    }
  }

  async closeIdle(isReset: boolean): Promise<void> {
    const connections = [...this.#idle.values()].flat();
    this.#idle.clear();
    await Promise.all(connections.map((connection) => connection.close(isReset)));
  }
}

export class ExecLogins {
  readonly #byKey = new Map<string, ExecLogin>();

  open(settings: ConnectionSettings): ExecLogin {
    const login = this.#byKey.get(keyOf(settings)) ?? new ExecLogin();
    this.#byKey.set(keyOf(settings), login);
    return login;
  }

  async reset(settings: ConnectionSettings): Promise<void> {
    await this.#byKey.get(keyOf(settings))?.closeIdle(true);
  }

  async closeAll(): Promise<void> {
    await Promise.all(Array.from(this.#byKey.values(), (login) => login.closeIdle(false)));
  }
}
