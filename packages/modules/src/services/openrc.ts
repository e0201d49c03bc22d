import { setTimeout } from 'node:timers/promises';
import { type Host, ModuleError, splitShellWords } from '@tsible/core/module';
import type { Observed, Service, Verb } from './converge.js';
import openrcStatusScript from './openrc-status.sh';
import { isInProcessList, type SysvOptions } from './sysv.js';

/** By the exit code of `rc-service NAME status`. 8 is a service that is starting, and 16 one that waits to be needed. */
const ACTIVITIES: Readonly<Record<string, Observed['activity']>> = {
  0: 'running',
  3: 'stopped',
  4: 'stopping',
  8: 'running',
  16: 'stopped',
  32: 'stopped',
};
const CRASHED = '32';

export function openrcService(
  host: Host,
  options: SysvOptions & { readonly runlevel: string },
  signal: AbortSignal,
): Service {
  const { name, runlevel, pattern, sleep } = options;
  let hasCrashed = false;

  async function observe(): Promise<Observed> {
    const { rc, stdout, stderr } = await host.script(openrcStatusScript, [name, runlevel], { onlyReads: true });
    const [, enabled, code = '3', output] = /^(yes|no) (\d+)\n(.*)/s.exec(stdout) ?? [];
    const activity = ACTIVITIES[code];
    if (rc !== 0 || activity === undefined)
      throw new ModuleError('service-state-unknown', `rc-service could not show ${name}: ${(output ?? stderr).trim()}`);
    hasCrashed = code === CRASHED;
    const byPattern = pattern ? ((await isInProcessList(host, pattern)) ? 'running' : 'stopped') : undefined;
    return {
      exists: enabled !== undefined,
      activity: byPattern ?? activity,
      enabled: enabled === 'yes',
      masked: false,
      status: {},
    };
  }

  async function perform(verb: Verb): Promise<void> {
    if (verb === 'enable' || verb === 'disable')
      return void (await host.runOrFail(['rc-update', verb === 'enable' ? 'add' : 'delete', name, runlevel]));
    // OpenRC refuses to start a crashed service until its state is cleared.
    if (verb === 'start' && hasCrashed) await host.runOrFail(['rc-service', name, 'zap']);
    if (verb !== 'restart' || !sleep)
      return void (await host.runOrFail(['rc-service', name, verb, ...splitShellWords(options.arguments ?? '')]));
    await perform('stop');
    await setTimeout(sleep * 1000, undefined, { signal });
    await perform('start');
  }

  return { name, missingMessage: `Could not find the requested service ${name}: host`, observe, perform };
}
