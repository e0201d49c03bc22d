import type { ConnectionSettings, Connections, ConnectionsOptions, Target, TaskAccess } from './connections.js';
import { ExecLogins } from './exec-connections.js';
import { ExecHost } from './exec-host.js';
import { readJointly } from './joint-reads.js';
import { type Login, Logins } from './logins.js';
import { ShellHost } from './shell-host.js';

export function createConnections(options: ConnectionsOptions): Connections {
  const logins = new Logins(options);
  const execLogins = new ExecLogins();
  let isWarmingOver = false;

  function warm({ connection, become, route }: Target): void {
    if (route !== undefined) return;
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
    await execLogins.reset(connection);
  }

  function host(target: Target, access: TaskAccess): ShellHost | ExecHost {
    const { route, connection } = target;
    if (route === undefined) return new ShellHost(logins, target, access);
    return new ExecHost(execLogins.open(connection), { ...target, route }, access);
  }

  return {
    warm,
    host,
    readJointly: (target, access, readers) => readJointly(host(target, access), readers),
    discardShells,
    reset,
    close: async () => void (await Promise.all([logins.closeAll(), execLogins.closeAll()])),
  };
}
