import { type Host, type HostPlan, ModuleError, type PlannedStates } from '@tsible/core/module';
import type { Observed, Service, Verb, Wanted } from './converge.js';

type State = PlannedStates['service'];

const UNIT_FOLDERS = [
  '/etc/systemd/system',
  '/usr/local/lib/systemd/system',
  '/lib/systemd/system',
  '/usr/lib/systemd/system',
];

/** Where a service that starts puts its sockets, logs and data. */
const RUNTIME_FOLDERS = ['/run', '/var/run', '/var/lib', '/var/log', '/var/cache', '/var/spool'];

const RESULTS: Readonly<Record<Verb, Partial<State>>> = {
  mask: { masked: true, enabled: false },
  unmask: { masked: false },
  enable: { enabled: true },
  disable: { enabled: false },
  start: { isRunning: true, renewal: 'restart' },
  stop: { isRunning: false },
  restart: { isRunning: true, renewal: 'restart' },
  reload: {},
};

/** The service as the run would have left it so far. Outside `--plan` that is the service itself. */
export function underPlan(host: Host, service: Service, wanted: Wanted, scope = 'system'): Service {
  const { plan } = host;
  if (plan === undefined) return service;
  const name = `${service.name.replace(/\.service$/, '')}${scope === 'system' ? '' : ` (${scope})`}`;
  let current: State = { isRunning: false, enabled: false, masked: false };

  let isOneShot = false;

  async function observe(plan: HostPlan): Promise<Observed> {
    const planned = plan.find('service', name);
    const real = await service.observe();
    if (!real.exists && !planned) noteBringingPackage(plan, service.name);
    if (onlyRenews(wanted) && real.activity !== 'unknown' && plan.noteSureChange('service', name)) {
      current = { enabled: real.enabled, masked: real.masked, ...planned, isRunning: true };
      return { ...real, exists: true, activity: 'running', masked: current.masked };
    }
    const unit = real.exists || scope !== 'system' ? undefined : await plannedUnit(host, service.name);
    noteRemovedUnit(plan, real);
    isOneShot ||= unit?.isOneShot ?? (real.status.Type === 'oneshot' && real.status.RemainAfterExit !== 'yes');
    const exists = real.exists || unit !== undefined || Boolean(planned);
    // A unit without an [Install] section is static, which counts as enabled.
    const enabled = unit === undefined ? real.enabled : unit.isStatic;
    current = planned ?? { isRunning: real.activity === 'running', enabled, masked: real.masked };
    if (planned || unit) plan.noteUnknownResult(`The status of ${name} is not known.`, ['status']);
    const activity =
      planned && real.activity !== 'unknown'
        ? planned.isRunning && !isOneShot
          ? 'running'
          : 'stopped'
        : real.activity;
    return { ...real, exists, activity, enabled: current.enabled, masked: current.masked };
  }

  async function perform(plan: HostPlan, verb: Verb): Promise<void> {
    const refuse = (reason: string): ModuleError =>
      new ModuleError('service-action-failed', `Unable to ${verb} service ${name}: ${reason}`);
    if (current.masked && ['start', 'restart', 'enable'].includes(verb)) throw refuse('it is masked.');
    if (scope === 'system' && (await host.identity()).uid !== 0)
      plan.noteUnknown(`Only polkit can let a user other than root ${verb} ${name}. The task may need become.`);
    if (verb === 'unmask') plan.noteUnknownResult(`A mask hides whether ${name} is enabled.`, ['enabled']);
    const next = { ...current, ...(verb === 'reload' && { renewal: current.renewal ?? verb }), ...RESULTS[verb] };
    plan.record('service', name, current, next);
    current = next;
    if (verb.endsWith('able')) plan.noteSideEffects({ rewrites: linksOf(service.name) });
    if (verb !== 'start' && verb !== 'restart') return;
    plan.noteSideEffects({ creates: RUNTIME_FOLDERS });
    plan.noteMayFail(`Only a run shows whether ${name} starts.`);
  }

  return { ...service, observe: () => observe(plan), perform: (verb) => perform(plan, verb) };
}

/** A restart or a reload is a change whether or not the service runs. */
function onlyRenews({ state, enabled, masked }: Wanted): boolean {
  return (state === 'restarted' || state === 'reloaded') && enabled === undefined && masked === undefined;
}

/** A package may start and enable its service, even if the playbook then writes a unit of its own. */
function noteBringingPackage(plan: HostPlan, service: string): void {
  const stem = service.replace(/@.*|\.service$/, '');
  const [name] = [...plan.all('package')].find(([name, state]) => state !== null && name.includes(stem)) ?? [];
  if (name !== undefined)
    plan.noteUnknown(`That task may add and start the service ${service}.`, { kind: 'package', name });
}

/** A unit file or an init script that an earlier task writes. */
async function plannedUnit(host: Host, name: string): Promise<{ isStatic: boolean; isOneShot: boolean } | undefined> {
  const unit = unitName(name);
  const files = [...new Set([unit, unit.replace(/@.*\./, '@.')])];
  const paths = [...UNIT_FOLDERS.flatMap((folder) => files.map((file) => `${folder}/${file}`)), `/etc/init.d/${name}`];
  // One at a time, since a later path that a package may bring does not matter once the unit is found.
  for (const path of paths) {
    const [file] = (await host.files.inspect([{ path, follow: true, contentUpTo: 1024 * 1024 }])).files;
    if (file.content === undefined) continue;
    const text = String(file.content);
    return {
      isStatic: path.includes('systemd') && !/^\s*\[Install\]/m.test(text),
      isOneShot: /^Type=oneshot/m.test(text) && !/^RemainAfterExit=(?:yes|true|on|1)/m.test(text),
    };
  }
  return undefined;
}

function unitName(name: string): string {
  return /\.(?:service|socket|timer|path|mount|target|swap|slice|automount)$/.test(name) ? name : `${name}.service`;
}

/** The links that enabling a unit usually makes. */
function linksOf(name: string): string[] {
  const targets = ['multi-user', 'default', 'timers', 'sockets', 'sysinit', 'graphical'];
  return targets.map((target) => `/etc/systemd/system/${target}.target.wants/${unitName(name)}`);
}

function noteRemovedUnit(plan: HostPlan, { status: { FragmentPath: path } }: Observed): void {
  if (typeof path === 'string' && plan.isRemoved(path)) plan.noteUnknown(`An earlier task removes ${path}.`);
}
