import { setTimeout } from 'node:timers/promises';
import { type Host, ModuleError, splitShellWords } from '@tsible/core/module';
import type { Observed, Service, Verb } from './converge.js';
import sysvActionScript from './sysv-action.sh';
import sysvEnableScript from './sysv-enable.sh';
import sysvStatusScript from './sysv-status.sh';

export interface SysvOptions {
  readonly name: string;
  readonly pattern?: string | undefined;
  readonly sleep?: number | undefined;
  readonly arguments?: string | undefined;
}

/** A script in /etc/init.d. */
export function sysvService(host: Host, options: SysvOptions, signal: AbortSignal): Service {
  const { name, sleep } = options;
  async function perform(verb: Verb): Promise<void> {
    if (verb === 'restart') {
      await perform('stop');
      if (sleep) await setTimeout(sleep * 1000, undefined, { signal });
      return perform('start');
    }
    const { rc, stdout, stderr } = await (verb === 'enable' || verb === 'disable'
      ? host.script(sysvEnableScript, [name, verb])
      : host.script(sysvActionScript, [name, verb, ...splitShellWords(options.arguments ?? '')], {
          ownPipes: true,
        }));
    if (rc === 0) return;
    throw new ModuleError('service-action-failed', `Failed to ${verb} service: ${name}`, {
      result: { rc, stdout, stderr },
    });
  }
  const missingMessage = `Could not find the requested service ${name}: `;
  return { name, missingMessage, observe: () => observe(host, options), perform };
}

async function observe(host: Host, { name, pattern }: SysvOptions): Promise<Observed> {
  const { stdout } = await host.script(sysvStatusScript, [name], { onlyReads: true });
  const [, enabled, rc, output = ''] = /^(yes|no) (\d+)\n(.*)/s.exec(stdout) ?? [];
  const isRunning = pattern
    ? await isInProcessList(host, pattern)
    : rc === '0' && !/\b(?:not running|is stopped|is dead)\b/i.test(output);
  return {
    exists: enabled !== undefined,
    activity: isRunning ? 'running' : 'stopped',
    enabled: enabled === 'yes',
    masked: false,
    status: {},
  };
}

export async function isInProcessList(host: Host, pattern: string): Promise<boolean> {
  return (await host.runOrFail(['ps', 'auxww'], { onlyReads: true })).stdout.includes(pattern);
}
