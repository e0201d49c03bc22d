import { type Transport, transportFactory } from '../transport/index.js';
import type { Become, ConnectionSettings, ConnectionsOptions } from './connections.js';
import { OpenFiles } from './open-files.js';
import { ShellPool } from './shell/pool.js';
import type { Shell } from './shell/shell.js';
import { ShellStarter } from './shell/starter.js';

/** One connection to a host, with its shells. */
export interface Login {
  readonly key: string;
  readonly pool: ShellPool;
  /** The account that is logged in over SSH, once that is known. */
  user: string | undefined;
  /** The `machineId` of each of its shells. It has several if the host was renamed. */
  readonly machineIds: Set<string>;
  /** The keys of the resident programs that failed to start since the host last changed. */
  readonly unfitResidents: Set<string>;
}

/** The open connections of a run. Several may lead to one machine, under other users, names or addresses. */
export class Logins {
  readonly #byKey = new Map<string, Login>();
  readonly #byMachine = new Map<string, Set<Login>>();
  readonly #openFiles = new OpenFiles();
  readonly #makeTransport: (settings: ConnectionSettings) => Transport;

  constructor(readonly options: ConnectionsOptions) {
    this.#makeTransport = transportFactory(options);
  }

  /** Whether the controller's limit on open files has room for another. */
  get hasRoom(): boolean {
    const countBusy = (): number => [...this.#byKey.values()].filter(({ pool }) => !pool.isIdle).length;
    return this.#openFiles.haveRoom(this.#byKey.size, countBusy);
  }

  find(settings: ConnectionSettings): Login | undefined {
    return this.#byKey.get(keyOf(settings));
  }

  /** The login for these settings. A new one connects when its first shell starts. */
  open(settings: ConnectionSettings, key = keyOf(settings)): Login {
    const known = this.#byKey.get(key);
    if (known !== undefined) return known;
    if (!this.hasRoom) this.#closeNewestIdle();
    const openPool = (): ShellPool =>
      new ShellPool(new ShellStarter(this.#makeTransport(settings), settings, this.options.trace), {
        warn: this.options.warn,
        onShellStart: (shell, become) => this.#noteShell(login, settings, shell, become),
        openExtraPool: openPool,
      });
    const login: Login = { key, pool: openPool(), user: undefined, machineIds: new Set(), unfitResidents: new Set() };
    this.#byKey.set(key, login);
    return login;
  }

  /** The login itself, and every other that leads to its machine. */
  toMachineOf(login: Login): Set<Login> {
    const found = new Set([login]);
    for (const id of login.machineIds) for (const other of this.#byMachine.get(id) ?? []) found.add(other);
    return found;
  }

  /** It closes once no task is using it. The next `open` logs in again. */
  close(login: Login): Promise<void> {
    if (this.#byKey.get(login.key) === login) this.#byKey.delete(login.key);
    for (const id of login.machineIds) this.#byMachine.get(id)?.delete(login);
    return login.pool.closeWhenIdle();
  }

  async closeAll(): Promise<void> {
    const open = [...this.#byKey.values()];
    this.#byKey.clear();
    this.#byMachine.clear();
    await Promise.all(open.map(({ pool }) => pool.close()));
  }

  #noteShell(login: Login, settings: ConnectionSettings, shell: Shell, become: Become | undefined): void {
    const { machineId, identity } = shell;
    if (settings.kind === 'ssh')
      login.user ??= settings.user ?? (become === undefined ? identity.user : identity.env.SUDO_USER);
    if (machineId === undefined || this.#byKey.get(login.key) !== login) return;
    login.machineIds.add(machineId);
    this.#byMachine.set(machineId, (this.#byMachine.get(machineId) ?? new Set<Login>()).add(login));
  }

  /**
   * Tasks go through the hosts in order, so the oldest logins are needed next. Closing two frees more than the new one
   * takes.
   */
  #closeNewestIdle(): void {
    for (const login of [...this.#byKey.values()].filter(({ pool }) => pool.isIdle).slice(-2)) void this.close(login);
  }
}

export function keyOf(settings: ConnectionSettings): string {
  return JSON.stringify(settings);
}
