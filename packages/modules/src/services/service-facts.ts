import { defineModule, ModuleError, type PlainObject } from '@tsible/core/module';

// Each listing follows a line that names it.
const LIST = `
echo '#sysv'
if command -v service >/dev/null && ! command -v chkconfig >/dev/null; then service --status-all 2>&1; fi
[ -d /run/systemd/system ] || exit 0
echo '#units'
systemctl list-units --no-pager --no-legend --plain --full --type service --all || exit
echo '#files'
files=$(systemctl list-unit-files --no-pager --no-legend --full --type service --all) || exit
# Only an alias can be active without being among the units.
printf '%s\\n' "$files" | while read -r name status _; do
  state=inactive
  case $name:$status in *@.service:*) state=unknown ;; *:alias) state=$(systemctl is-active -- "$name") ;; esac
  printf '%s %s %s\\n' "$name" "$status" "$state"
done`;
const BAD_STATES = ['not-found', 'masked', 'failed'];

type Entry = { readonly name: string; readonly state: string; readonly source: string; readonly status?: string };

export const serviceFacts = defineModule({
  name: 'ansible.builtin.service_facts',
  checkMode: true,
  factNames: /^services$/,
  params: {},
  async run({ host }) {
    const { rc, stdout, stderr } = await host.script({ name: 'list-services', text: LIST }, [], {
      env: { LC_ALL: 'C' },
    });
    if (rc !== 0) throw new ModuleError('service-list-failed', `Could not list the services: ${stderr.trim()}`);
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

function initScripts(text: string): Entry[] {
  return Array.from(text.matchAll(/^ *\[ ([-+?]) \] +(\S+)/gm), ([, sign, name = '']) => ({
    name,
    state: sign === '+' ? 'running' : 'stopped',
    source: 'sysv',
  }));
}

function systemdUnits(units: readonly string[][], files: readonly string[][]): Entry[] {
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
