import { defineModule, ModuleError, param } from '@tsible/core/module';
import { requireOneLine } from '../../shared/options.js';

export const dpkgSelections = defineModule({
  name: 'ansible.builtin.dpkg_selections',
  checkMode: true,
  params: {
    name: param.str({ required: true }),
    selection: param.choice(['install', 'hold', 'deinstall', 'purge'], { required: true }),
  },
  async run({ params: { name, selection }, host, checkMode }) {
    requireOneLine({ name });
    const { stdout } = await host.runOrFail(['dpkg', '--get-selections', '--', name], { ownPipes: false });
    const [, before] = stdout.trim().split(/\s+/);
    // dpkg exits with 0 for a package that it has never seen.
    if (before === undefined)
      throw new ModuleError('package-unknown', `Failed to find package '${name}' to perform selection '${selection}'.`);
    const changed = before !== selection;
    if (changed && !checkMode) await host.runOrFail(['dpkg', '--set-selections'], { stdin: `${name} ${selection}\n` });
    return { changed, before, after: selection };
  },
});
