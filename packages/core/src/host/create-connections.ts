import { transportFactory } from '../transport/index.js';
import type { ConnectionSettings, Connections, ConnectionsOptions, Target, TaskAccess } from './connections.js';
import { readJointly } from './joint-reads.js';
import { OpenFiles } from './open-files.js';
import { ShellPool } from './shell/pool.js';
import { ShellStarter } from './shell/starter.js';
import { ShellHost } from './shell-host.js';

export function createConnections(options: ConnectionsOptions): Connections {
  const makeTransport = transportFactory(options);
  const pools = new Map<string, ShellPool>();
  const openFiles = new OpenFiles();
  let isWarmingOver = false;

  function hasRoom(): boolean {
    return openFiles.haveRoom(pools.size, () => [...pools.values()].filter(({ isIdle }) => !isIdle).length);
  }

  function poolFor(settings: ConnectionSettings, key: string): ShellPool {
    const known = pools.get(key);
    if (known !== undefined) return known;
    if (!hasRoom()) closeNewestIdle();
    const pool = new ShellPool(new ShellStarter(makeTransport(settings), settings), options.warn);
    pools.set(key, pool);
    return pool;
  }

  /** Tasks go through the hosts in order, so the oldest are the next to be needed. Closing two wins room back. */
  function closeNewestIdle(): void {
    for (const [key, pool] of [...pools].filter(([, { isIdle }]) => isIdle).slice(-2)) {
      pools.delete(key);
      void pool.close();
    }
  }

  function warm({ connection, become }: Target): void {
    isWarmingOver ||= !hasRoom();
    if (!isWarmingOver) poolFor(connection, keyOf(connection)).warm(become);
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
    warm,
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
  return JSON.stringify(settings);
}
