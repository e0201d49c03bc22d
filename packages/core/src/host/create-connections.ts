import { transportFactory } from '../transport/index.js';
import type { ConnectionSettings, Connections, ConnectionsOptions, Target, TaskAccess } from './connections.js';
import { readJointly } from './joint-reads.js';
import { ShellPool } from './shell/pool.js';
import { ShellStarter } from './shell/starter.js';
import { ShellHost } from './shell-host.js';

export function createConnections(options: ConnectionsOptions): Connections {
  const makeTransport = transportFactory(options);
  const pools = new Map<string, ShellPool>();

  function poolFor(settings: ConnectionSettings, key: string): ShellPool {
    const pool = pools.get(key) ?? new ShellPool(new ShellStarter(makeTransport(settings), settings), options.warn);
    pools.set(key, pool);
    return pool;
  }

  async function reset(connection: ConnectionSettings): Promise<void> {
    const key = keyOf(connection);
    const pool = pools.get(key);
    pools.delete(key);
    await pool?.closeWhenIdle();
  }

  function host({ connection, become }: Target, access: TaskAccess): ShellHost {
    let key: string | undefined;
    const pool = (): ShellPool => {
      key ??= keyOf(connection);
      return poolFor(connection, key);
    };
    return new ShellHost(pool, become, access, () => reset(connection));
  }

  return {
    warm: ({ connection, become }) => poolFor(connection, keyOf(connection)).warm(become),
    host,
    readJointly: (target, access, readers) => readJointly(host(target, access), readers),
    reset,
    async close() {
      const open = [...pools.values()];
      pools.clear();
      await Promise.all(open.map((pool) => pool.close()));
    },
  };
}

function keyOf(settings: ConnectionSettings): string {
  return JSON.stringify(settings, Object.keys(settings).sort());
}
