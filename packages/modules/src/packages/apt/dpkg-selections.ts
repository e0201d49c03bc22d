import { defineModule, type Host, ModuleError, param } from '@tsible/core/module';
import { requireOneLine } from '../../shared/options.js';

const UNKNOWN = 'not present';
const READING = { ownPipes: false, onlyReads: true };

export const dpkgSelections = defineModule({
  name: 'ansible.builtin.dpkg_selections',
  checkMode: true,
  plans: true,
  params: {
    name: param.str({ required: true }),
    selection: param.choice(['install', 'hold', 'deinstall', 'purge'], { required: true }),
  },
  async run({ params: { name, selection }, host, checkMode, warn }) {
    requireOneLine({ name });
    const { plan } = host;
    const setting = `dpkg selection of ${name}`;
    const planned = plan?.find('setting', setting)?.text ?? (plan?.find('package', name) ? 'install' : undefined);
    const before = planned ?? (await readSelection(host, name, selection, warn));
    const changed = before !== selection;
    if (changed && !checkMode && plan) plan.record('setting', setting, { text: before }, { text: selection });
    else if (changed && !checkMode)
      await host.runOrFail(['dpkg', '--set-selections'], { stdin: `${name} ${selection}\n` });
    return { changed, before, after: selection };
  },
});

async function readSelection(
  host: Host,
  name: string,
  selection: string,
  warn: (message: string) => void,
): Promise<string> {
  const { stdout } = await host.runOrFail(['dpkg', '--get-selections', '--', name], READING);
  // dpkg exits with 0 for a package that it has never seen.
  const [, before = UNKNOWN] = stdout.trim().split(/\s+/);
  if (before === UNKNOWN) {
    const known = await host.run(['dpkg', '--list', '--', name], READING);
    if (known.rc !== 0)
      throw new ModuleError('package-unknown', `Failed to find package '${name}' to perform selection '${selection}'.`);
    warn(`${name} is not installed, so dpkg may not keep its selection.`);
  }
  return before;
}
