import { ModuleError, type ModuleResult, type PlainObject } from '@tsible/core/module';

export const STATES = ['reloaded', 'restarted', 'started', 'stopped'] as const;

export type Verb = 'mask' | 'unmask' | 'enable' | 'disable' | 'start' | 'stop' | 'restart' | 'reload';

export interface Wanted {
  readonly state?: (typeof STATES)[number] | undefined;
  readonly enabled?: boolean | undefined;
  readonly masked?: boolean | undefined;
}

export interface Observed {
  readonly exists: boolean;
  /** `unknown` if no service manager is running, as in a chroot. The state is then left unchanged. */
  readonly activity: 'running' | 'stopping' | 'stopped' | 'unknown';
  readonly enabled: boolean;
  readonly masked: boolean;
  /** The service manager's status properties, for the result. */
  readonly status: PlainObject;
}

/** One service, as its init system presents it. */
export interface Service {
  readonly name: string;
  /** What Ansible says when there is no such service. */
  readonly missingMessage: string;
  observe(): Promise<Observed>;
  perform(verb: Verb): Promise<void>;
}

/** Masks, then enables, then starts, so that one task can bring a masked service up. */
export async function converge(service: Service, wanted: Wanted, checkMode: boolean): Promise<ModuleResult> {
  const { state, enabled, masked } = wanted;
  const before = await service.observe();
  const masking = toggle(before.masked, masked, 'mask', 'unmask');
  if (!checkMode) for (const verb of masking) await service.perform(verb);
  // A mask hides whether the service is enabled, and whether it exists.
  const current = masking.length > 0 && !checkMode ? await service.observe() : before;
  if (!current.exists && (state !== undefined || enabled !== undefined)) {
    throw new ModuleError('service-missing', service.missingMessage);
  }
  const verbs = [...toggle(current.enabled, enabled, 'enable', 'disable'), ...transition(current.activity, state)];
  if (!checkMode) for (const verb of verbs) await service.perform(verb);
  const changed = masking.length + verbs.length > 0;
  const isRunning = state !== 'stopped';
  return {
    changed,
    name: service.name,
    status: before.status,
    enabled,
    state: state && (isRunning ? 'started' : 'stopped'),
  };
}

function toggle(current: boolean, wanted: boolean | undefined, on: Verb, off: Verb): Verb[] {
  if (wanted === undefined || wanted === current) return [];
  return [wanted ? on : off];
}

function transition(activity: Observed['activity'], state: Wanted['state']): Verb[] {
  if (state === undefined || activity === 'unknown') return [];
  if (state === 'stopped') return activity === 'stopped' ? [] : ['stop'];
  if (activity !== 'running') return ['start'];
  if (state === 'started') return [];
  return [state === 'restarted' ? 'restart' : 'reload'];
}
