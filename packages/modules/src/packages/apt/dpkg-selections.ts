import { defineModule, ModuleError, param } from '@tsible/core/module';
import { requireOneLine } from '../../shared/options.js';

const UNKNOWN = 'not present';

export const dpkgSelections = defineModule({
  name: 'ansible.builtin.dpkg_selections',
  checkMode: true,
  params: {
    name: param.str({ required: true }),
    selection: param.choice(['install', 'hold', 'deinstall', 'purge'], { required: true }),
  },
  async run({ params: { name, selection }, host, checkMode, warn }) {
    requireOneLine({ name });
    const { stdout } = await host.runOrFail(['dpkg', '--get-selections', '--', name], { ownPipes: false });
    // dpkg exits with 0 for a package that it has never seen.
    const [, before = UNKNOWN] = stdout.trim().split(/\s+/);
    if (before === UNKNOWN) {
      const known = await host.run(['dpkg', '--list', '--', name], { ownPipes: false });
      if (known.rc !== 0)
        throw new ModuleError(
          'package-unknown',
          `Failed to find package '${name}' to perform selection '${selection}'.`,
        );
      warn(`${name} is not installed, so dpkg may not keep its selection.`);
    }
    const changed = before !== selection;
    if (changed && !checkMode) await host.runOrFail(['dpkg', '--set-selections'], { stdin: `${name} ${selection}\n` });
    return { changed, before, after: selection };
  },
});
