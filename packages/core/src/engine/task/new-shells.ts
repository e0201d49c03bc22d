// Ansible starts a new shell, and a new sudo, for every task. tsible keeps its shells until the host may have changed,
// since only a change can make a new shell differ from an old one.

import { FREE_FORM } from '../../ansible-syntax/index.js';
import type { ConnectionSettings } from '../../host/index.js';
import { toText } from '../../values/index.js';
import type { Call } from './call.js';
import { statusOf, type TaskOutcome } from './outcome.js';

/** `outcome` is the module's own, since `changed_when: false` is often put on commands that do change something. */
export function mayHaveChangedHost({ module, checkMode }: Call, outcome: TaskOutcome | undefined): boolean {
  if (module.waits) return true;
  if (module.controllerOnly || checkMode) return false;
  return outcome === undefined || !['ok', 'skipped'].includes(statusOf(outcome));
}

/** Records that the job may have changed a host. Its shells are discarded once every host has finished the task. */
export function noteChange({ item: { job }, module, target }: Call): void {
  job.changedConnections ??= new Map<string, ConnectionSettings>();
  if (!module.controllerOnly) job.changedConnections.set(JSON.stringify(target.connection), target.connection);
}

/**
 * A loop that gives one program many arguments shares a shell, for speed. One whose items are different programs is a
 * series of steps, where each may depend on what the last did to the profile or the groups.
 */
export function discardShellsIfProgramDiffers(call: Call): void {
  const { job } = call.item;
  if (!call.module.runsCommand || job.leaf.loop === undefined) return;
  const program = programOf(call);
  if (job.changedConnections !== undefined && program !== job.lastProgram) discardShells(call);
  job.lastProgram = program;
}

export function discardShells({ item, target }: Call): void {
  item.job.runtime.connections.discardShells([target.connection]);
}

function programOf({ args }: Call): string | undefined {
  const written = args.get(FREE_FORM) ?? args.get('cmd') ?? args.get('argv') ?? '';
  return /\S+/.exec(toText(Array.isArray(written) ? (written[0] ?? '') : written))?.[0];
}
