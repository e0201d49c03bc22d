import { defineModule, type Host, ModuleError, type PlainObject, param, splitShellWords } from '@tsible/core/module';
import { requireProgram } from '../shared/program.js';
import { canonicalName, LOAD_FOLDER, MODULE_SETTING, OPTIONS_FOLDER, persistenceEdits } from './module-files.js';
import { plannedSetting, recordSetting } from './planned-setting.js';
import { rewrite } from './settings-file.js';

export const modprobe = defineModule({
  name: 'community.general.modprobe',
  checkMode: true,
  plans: true,
  params: {
    name: param.str({ required: true }),
    state: param.choice(['absent', 'present'], { default: 'present' }),
    params: param.str({ default: '' }),
    persistent: param.choice(['disabled', 'absent', 'present'], { default: 'disabled' }),
  },
  async run({ params: { name, state, params, persistent }, host, checkMode, warn }) {
    if (!/^\w[\w.:-]*$/.test(name)) throw new ModuleError('option-invalid', `'${name}' is not a module's name.`);
    const result = { name, state, params };
    const options = splitShellWords(params);
    const { isLoaded, files } = await read(host, persistent !== 'disabled');
    const isWanted = state === 'present';
    let changed = isLoaded(name) !== isWanted;
    if (changed) {
      const args = isWanted ? [name, ...options] : ['-r', name];
      await runModprobe(host, checkMode || host.plan ? ['-n', ...args] : args, result);
      if (host.plan && !checkMode) await planModules(host, name, isWanted, isLoaded);
    }
    // modprobe also succeeds for an alias, and for a module that an `install` line has disabled.
    if (changed && isWanted && !checkMode && !(await read(host, false)).isLoaded(name)) {
      warn(`modprobe succeeded, but the kernel lists no module named ${name}.`);
      changed = false;
    }
    const edits = persistent === 'disabled' ? [] : persistenceEdits(files, { name, params, persistent });
    const diff = await Promise.all(edits.map((edit) => rewrite(host, edit, checkMode)));
    return { ...result, changed: changed || edits.length > 0, diff: diff.length > 0 ? diff : undefined };
  },
});

async function read(host: Host, withSettings: boolean) {
  const { files, probes } = await host.files.survey({
    read: ['/proc/modules', ...(withSettings ? [`${LOAD_FOLDER}/*.conf`, `${OPTIONS_FOLDER}/*.conf`] : [])],
    probes: { builtin: { argv: ['sh', '-c', 'cat "/lib/modules/$(uname -r)/modules.builtin"'] } },
  });
  // A kernel without loadable modules has no /proc/modules.
  const loaded = files.get('/proc/modules')?.match(/^\S+/gm) ?? [];
  const builtin = probes.get('builtin')?.match(/[^/\n]+(?=\.ko$)/gm) ?? [];
  const present = new Set([...loaded, ...builtin].map(canonicalName));
  const isLoaded = (name: string): boolean => {
    const planned = plannedSetting(host, MODULE_SETTING + canonicalName(name));
    return planned === undefined ? present.has(canonicalName(name)) : planned !== '';
  };
  return { isLoaded, files };
}

/** Loading a module also loads those that it needs. */
async function planModules(
  host: Host,
  name: string,
  loads: boolean,
  isLoaded: (name: string) => boolean,
): Promise<void> {
  if ((await host.identity()).uid !== 0) throw new ModuleError('modprobe-failed', 'modprobe: Operation not permitted');
  if (!loads) return recordSetting(host, { name: MODULE_SETTING + canonicalName(name), before: 'loaded', after: '' });
  const { stdout } = await host.runOrFail(['modprobe', '--show-depends', name], { onlyReads: true });
  for (const [, needed = ''] of stdout.matchAll(/^insmod \S*\/([^/\s]+)\.ko\b/gm))
    if (!isLoaded(needed))
      recordSetting(host, { name: MODULE_SETTING + canonicalName(needed), before: '', after: 'loaded' });
}

async function runModprobe(host: Host, args: readonly string[], keys: PlainObject): Promise<void> {
  const { rc, stdout, stderr } = requireProgram(
    'modprobe',
    await host.run(['modprobe', ...args], { onlyReads: args[0] === '-n' }),
  );
  if (rc !== 0) throw new ModuleError('modprobe-failed', stderr, { result: { ...keys, rc, stdout, stderr } });
}
