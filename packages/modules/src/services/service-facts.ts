import { defineModule, ModuleError, type PlainObject } from '@tsible/core/module';
import listServices from './list-services.sh';

const BAD_STATES = ['not-found', 'masked', 'failed'];

type ServiceFact = { readonly name: string; readonly state: string; readonly source: string; readonly status?: string };

export const serviceFacts = defineModule({
  name: 'ansible.builtin.service_facts',
  linuxOnly: true,
  checkMode: true,
  plans: true,
  neverChanges: true,
  factNames: /^services$/,
  params: {},
  async run({ host }) {
    const { rc, stdout, stderr } = await host.script(listServices, [], { env: { LC_ALL: 'C' }, onlyReads: true });
    if (rc !== 0) throw new ModuleError('service-list-failed', `Could not list the services: ${stderr.trim()}`);
    const manager = /^#unimplemented (.+)/m.exec(stdout)?.[1];
    if (manager !== undefined)
      throw new ModuleError('option-unimplemented', `service_facts is not implemented for the services of ${manager}.`);
    host.plan?.noteDependsOnAll(['service', 'package'], 'The list of services will have changed by then.');
    const services = parseServices(stdout);
    if (Object.keys(services).length > 0) return { changed: false, ansible_facts: { services } };
    return {
      skipped: true,
      msg: 'Failed to find any services. This can be due to privileges or some other configuration issue.',
    };
  },
});

function parseServices(listing: string): PlainObject {
  const [, scripts = '', units = '', files = ''] = listing.split(/^#(?:sysv|units|files)\n/m);
  const entries = [...initScripts(scripts), ...systemdUnits(rows(units), rows(files))];
  return Object.fromEntries(entries.map((entry) => [entry.name, entry]));
}

function initScripts(text: string): ServiceFact[] {
  return Array.from(text.matchAll(/^ *\[ ([-+?]) \] +(\S+)/gm), ([, sign, name = '']) => ({
    name,
    state: sign === '+' ? 'running' : 'stopped',
    source: 'sysv',
  }));
}

function systemdUnits(units: readonly string[][], files: readonly string[][]): ServiceFact[] {
  const fileStates = new Map(files.map(([name = '', state = 'unknown']) => [name, state]));
  const unloaded = files.map(([name = '', status = '', state = '']) => ({ name, state, status }));
  const loaded = units.map(([name = '', load = '', active = '', sub]) => ({
    name,
    state: sub === 'running' ? 'running' : 'stopped',
    status: [load, active].find((state) => BAD_STATES.includes(state)) ?? fileStates.get(name) ?? active,
  }));
  return [...unloaded, ...loaded].map((unit) => ({ ...unit, source: 'systemd' }));
}

function rows(text: string): string[][] {
  return (text.match(/\S.*/g) ?? []).map((line) => line.split(/\s+/));
}
