import { UnreachableError } from '../errors/index.js';
import { type ExecConnection, ModuleError } from '../host/index.js';
import type { Bridge } from './bridge.js';
import type { ConfiguredPlugin } from './plugin-protocol.js';
import { BridgeError } from './worker.js';

/** How long a plugin may take to close its connection, besides the worker's usual grace. */
const CLOSE_SECONDS = 1;

export interface PluginRoute {
  readonly connection: ConfiguredPlugin;
  readonly become: ConfiguredPlugin | null;
  /** Where the commands of a local connection start. */
  readonly directory: string;
}

/** One connection of a connection plugin, in a worker of its own. `title` names the plugins in an error. */
export function openPluginConnection(bridge: Bridge, route: PluginRoute, title: string): ExecConnection {
  const worker = bridge.dedicatedWorker();
  return {
    async exec(command, stdin) {
      try {
        const given = { ...route, command, stdin: stdin.toString('base64') };
        const { rc, stdout, stderr } = await worker.ask({ operation: 'exec', arguments: given });
        return { rc, stdout: Buffer.from(stdout, 'base64'), stderr: Buffer.from(stderr, 'base64') };
      } catch (error) {
        if (!(error instanceof BridgeError)) throw error;
        const Failure = error.kind === 'unreachable' ? UnreachableError : ModuleError;
        throw new Failure(error.code, `${title} failed: ${error.message}`);
      }
    },
    async close(isReset) {
      // The tasks are done, so an error from closing changes no result.
      await worker
        .within(CLOSE_SECONDS, worker.ask({ operation: 'disconnect', arguments: { isReset } }))
        .catch(() => {});
      await worker.kill();
    },
    kill: worker.kill,
  };
}
