import { type Dict, ModuleError } from '@tsible/core/module';
import { dictsAt, textAt, valueAt } from '../fields.js';

export interface Permissions {
  readonly force: boolean;
  readonly ignore_daemonsets: boolean;
  readonly delete_emptydir_data: boolean;
}

const UNMANAGED = 'Pods not managed by ReplicationController, ReplicaSet, Job, DaemonSet or StatefulSet';

/** The pods that a drain removes, with a warning for each group that needs one. It throws if a pod lacks its permission. */
export function podsToRemove(pods: readonly Dict[], allowed: Permissions): { pods: Dict[]; warnings: string[] } {
  const mirrors = pods.filter(isMirror);
  const running = pods.filter((pod) => !isMirror(pod) && !hasFinished(pod));
  const daemons = running.filter(isDaemon);
  const unmanaged = running.filter((pod) => ownersOf(pod).length === 0);
  const withData = running.filter((pod) => !isDaemon(pod) && hasLocalData(pod));
  const errors = [
    listed(`cannot delete ${UNMANAGED} (use option force set to yes)`, allowed.force ? [] : unmanaged),
    listed('cannot delete Pods with local storage', allowed.delete_emptydir_data ? [] : withData),
    listed(
      'cannot delete DaemonSet-managed Pods (use option ignore_daemonsets set to yes)',
      allowed.ignore_daemonsets ? [] : daemons,
    ),
  ].flat();
  if (errors.length > 0) throw new ModuleError('drain-refused', `Pod deletion errors: ${errors.join(' ')}`);
  return {
    pods: pods.filter((pod) => !mirrors.includes(pod) && !daemons.includes(pod)),
    warnings: [
      listed(`Deleting ${UNMANAGED}`, unmanaged),
      listed('cannot delete mirror Pods using API server', mirrors),
      listed('Deleting Pods with local storage', withData),
      listed('Ignoring DaemonSet-managed Pods', daemons),
    ].flat(),
  };
}

function listed(subject: string, pods: readonly Dict[]): string[] {
  const names = pods.map((pod) => `${textAt(pod, 'metadata', 'namespace')}/${textAt(pod, 'metadata', 'name')}`);
  return names.length === 0 ? [] : [`${subject}: ${names.join(',')}.`];
}

function ownersOf(pod: Dict): Dict[] {
  return dictsAt(pod, 'metadata', 'ownerReferences');
}

function isMirror(pod: Dict): boolean {
  return valueAt(pod, 'metadata', 'annotations', 'kubernetes.io/config.mirror') !== undefined;
}

function hasFinished(pod: Dict): boolean {
  return ['Succeeded', 'Failed'].includes(textAt(pod, 'status', 'phase') ?? '');
}

function isDaemon(pod: Dict): boolean {
  return ownersOf(pod).some((owner) => textAt(owner, 'kind') === 'DaemonSet');
}

function hasLocalData(pod: Dict): boolean {
  return dictsAt(pod, 'spec', 'volumes').some((volume) => volume.has('emptyDir'));
}
