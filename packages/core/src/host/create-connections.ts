import type { ConnectionSettings, Connections, ConnectionsOptions, Target, TaskAccess } from './connections.js';
import { readJointly } from './joint-reads.js';
import { type Login, Logins } from './logins.js';
import { ShellHost } from './shell-host.js';

export function createConnections(options: ConnectionsOptions): Connections {
  const logins = new Logins(options);
  let isWarmingOver = false;

  function warm({ connection, become }: Target): void {
    if (logins.find(connection) === undefined) {
      isWarmingOver ||= !logins.hasRoom;
      if (isWarmingOver) return;
    }
    logins.open(connection).pool.warm(become);
  }

  function discardShells(connections: Iterable<ConnectionSettings>): void {
    const reached = new Set<Login>();
    for (const connection of connections) {
      const login = logins.find(connection);
      if (login !== undefined && !reached.has(login)) for (const other of logins.toMachineOf(login)) reached.add(other);
    }
    for (const { pool, unfitResidents } of reached) {
      pool.discardShells();
      unfitResidents.clear();
    }
  }

  async function reset(connection: ConnectionSettings): Promise<void> {
    const login = logins.find(connection);
    if (login !== undefined) await logins.close(login);
  }

  const host = (target: Target, access: TaskAccess): ShellHost => new ShellHost(logins, target, access);

  return {
    warm,
    host,
    readJointly: (target, access, readers) => readJointly(host(target, access), readers),
    discardShells,
    reset,
    close: () => logins.closeAll(),
  };
}
