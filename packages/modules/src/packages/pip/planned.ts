// `pip` under `--plan`. It is judged by the list of installed packages, and no index is asked.
import { posix } from 'node:path';
import { type HostPlan, type ModuleResult, PACKAGE_FOLDERS } from '@tsible/core/module';
import { contentOf } from '../../shared/describe.js';
import { findPip, listPackages, virtualenvPath } from './environment.js';
import type { PipContext } from './params.js';
import { canonical, hasSpecifier, isSatisfied } from './requirement.js';

/** A name, perhaps with versions. Not a file, a URL or an option, and with no extras or markers. */
const PLAIN = /^([a-z0-9][\w.-]*)(?<!\.(?:whl|gz|zip|bz2))\s*(?:[<>=!~][\w\s<>=!~.*+,]*)?$/i;

/** Where packages go, as earlier tasks of the plan leave it. */
interface Environment {
  /** For the names of settings. */
  readonly name: string;
  readonly isNew: boolean;
  /** What `pip list` prints on the real host. */
  readonly frozen: string;
}

export async function planPip(context: PipContext, plan: HostPlan, named: readonly string[]): Promise<ModuleResult> {
  const { params, checkMode } = context;
  const virtualenv = await virtualenvPath(context);
  const environment = await readEnvironment(context, plan, virtualenv);
  const wanted = [...named, ...(await requirementsInFile(context))];
  const verdicts = wanted.map((requirement) => changes(context, plan, environment, requirement));
  const due = wanted.filter((_, at) => verdicts[at] === true);
  const isChange = environment.isNew || due.length > 0;
  const isOpen = verdicts.includes(undefined);
  const earlier = { kind: 'setting', name: workIn(environment.name) } as const;
  if (checkMode || (isOpen && !isChange)) plan.noteUnknown('Only pip can tell, and a plan does not run it.', earlier);
  plan.noteUnknownResult('What pip prints is not known.');
  if (checkMode || !(isChange || isOpen)) return { changed: false };
  if (environment.isNew) plan.record('setting', `virtualenv ${virtualenv}`, null, { text: 'new' });
  for (const requirement of due) record(context, plan, environment, requirement);
  if (isOpen || (due.length > 0 && params.state !== 'absent'))
    plan.record('setting', earlier.name, null, { text: 'unknown', isUnlisted: true });
  if (params.state !== 'absent')
    plan.noteAssumption('The index must have the packages. What these depend on is not known.');
  plan.noteSideEffects({
    mayChangeAnything: true,
    creates: virtualenv ? [virtualenv] : [...PACKAGE_FOLDERS, '/usr/local'],
  });
  return { changed: true };
}

async function readEnvironment(
  context: PipContext,
  plan: HostPlan,
  virtualenv: string | undefined,
): Promise<Environment> {
  const { host, params } = context;
  const name = virtualenv ?? params.executable ?? `the Python of ${(await host.identity()).user}`;
  if (virtualenv !== undefined) {
    if (plan.find('setting', `virtualenv ${virtualenv}`)) return { name, isNew: false, frozen: '' };
    const found = await host.files.inspect([], { exists: [`${virtualenv}/bin/pip`] });
    if (found.existing.size === 0) return { name, isNew: true, frozen: '' };
  }
  const program = await findPip(context, virtualenv);
  return { name, isNew: false, frozen: program ? await listPackages(context, program) : '' };
}

async function requirementsInFile({ host, params: { requirements, chdir = '.' } }: PipContext): Promise<string[]> {
  if (!requirements || requirements.includes('://')) return requirements ? [requirements] : [];
  const path = posix.resolve((await host.identity()).cwd, chdir, requirements);
  const [file] = (await host.files.inspect([{ path, follow: true, contentUpTo: Number.POSITIVE_INFINITY }])).files;
  const lines = contentOf(file).toString().split('\n');
  return lines.flatMap((line) => line.replace(/(?:^|\s)#.*/, '').trim() || []);
}

/** Whether pip will do anything for a requirement. Undefined if only pip can tell. */
function changes(
  { params }: PipContext,
  plan: HostPlan,
  environment: Environment,
  requirement: string,
): boolean | undefined {
  const { state, extra_args, editable, virtualenv } = params;
  if (state === 'forcereinstall') return true;
  const name = PLAIN.exec(requirement)?.[1];
  if (name === undefined || extra_args || editable) return undefined;
  const planned = plan.find('setting', settingOf(environment, name));
  const isThere = planned === undefined ? isSatisfied(name, environment.frozen) : planned !== null;
  // An earlier task may bring it, or another version of it, as a dependency.
  const mayBeBrought = plan.all('setting').has(workIn(environment.name));
  // A new virtualenv has packages of its own, and the system's come with its Python.
  const isSeed = environment.frozen === '' && ['pip', 'setuptools', 'wheel'].includes(canonical(name));
  if (!isThere && !virtualenv) plan.noteAbsent('package', canonical(name));
  if (!isThere) return mayBeBrought || isSeed ? undefined : state !== 'absent';
  if (state !== 'present') return state === 'absent' || undefined;
  if (!hasSpecifier(requirement) || planned?.text === requirement) return false;
  return mayBeBrought ? undefined : !isSatisfied(requirement, environment.frozen);
}

function record({ params }: PipContext, plan: HostPlan, environment: Environment, requirement: string): void {
  const name = PLAIN.exec(requirement)?.[1];
  if (name === undefined) return;
  const installed = environment.frozen.split('\n').find((line) => isSatisfied(name, line));
  const after = params.state === 'absent' ? null : { text: requirement };
  plan.record('setting', settingOf(environment, name), installed ? { text: installed } : null, after);
}

function settingOf(environment: Environment, name: string): string {
  return `pip package ${canonical(name)} in ${environment.name}`;
}

function workIn(environment: string): string {
  return `work of pip in ${environment}`;
}
