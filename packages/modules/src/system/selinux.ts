import { commandFailure, defineModule, type Host, type ModuleContext, ModuleError, param } from '@tsible/core/module';
import { invalidOption, requireNoDash, requireOneLine } from '../shared/options.js';
import { requireProgram } from '../shared/program.js';
import { applyChanges, linesOf, TextFile, textOf } from '../shared/text-file.js';

const selinuxParams = {
  state: param.choice(['disabled', 'enforcing', 'permissive'], { required: true }),
  policy: param.str(),
  configfile: param.str({ default: '/etc/selinux/config', aliases: ['conf', 'file'] }),
  update_kernel_param: param.bool({ default: false }),
};

type Context = ModuleContext<typeof selinuxParams>;

export const selinux = defineModule({
  name: 'ansible.posix.selinux',
  checkMode: true,
  subject: { kind: 'path', option: 'configfile' },
  params: selinuxParams,
  async run(context) {
    const { params, host, checkMode, warn } = context;
    const { state, configfile } = params;
    const file = await TextFile.read(host, configfile);
    if (!file.exists)
      throw new ModuleError('file-missing', `Unable to find file ${configfile}`, {
        hint: 'Install the package selinux-policy.',
      });
    if (state !== 'disabled' && !params.policy) throw invalidOption("Policy is required if state is not 'disabled'");
    const [oldState, oldPolicy] = [settingIn(file.text, 'SELINUX'), settingIn(file.text, 'SELINUXTYPE')];
    const policy = params.policy || oldPolicy;
    if (policy !== oldPolicy) await checkPolicy(host, policy);
    const mode = await readMode(host);
    const reboot_required = (mode === 'disabled') !== (state === 'disabled');
    if (reboot_required) warn(`SELinux becomes ${state} only after a reboot.`);
    const next = state === 'disabled' ? 'permissive' : state;
    const switches = mode !== 'disabled' && mode !== next;
    if (switches && !checkMode) await host.runOrFail(['setenforce', next === 'enforcing' ? '1' : '0']);
    const text = withSetting(withSetting(file.text, 'SELINUXTYPE', policy), 'SELINUX', state);
    const changed = (await applyChanges(context, file.changesFor(text))) || switches;
    const kernel = params.update_kernel_param ? await updateKernelArguments(context) : [];
    const messages = [
      ...(mode === 'disabled' || policy === oldPolicy
        ? []
        : [`Running SELinux policy changed from '${oldPolicy}' to '${policy}'`]),
      ...(switches && state !== 'disabled' ? [`SELinux state changed from '${mode}' to '${state}'`] : []),
      ...(policy === oldPolicy
        ? []
        : [`SELinux policy configuration in '${configfile}' changed from '${oldPolicy}' to '${policy}'`]),
      ...(state === oldState ? [] : [`Config SELinux state changed from '${oldState}' to '${state}'`]),
      ...kernel,
    ];
    return {
      changed: changed || kernel.length > 0,
      msg: messages.join(', '),
      configfile,
      policy: policy ?? null,
      state,
      reboot_required,
    };
  },
});

export const seboolean = defineModule({
  name: 'ansible.posix.seboolean',
  checkMode: true,
  params: {
    name: param.str({ required: true }),
    state: param.bool({ required: true }),
    persistent: param.bool({ default: false }),
    ignore_selinux_state: param.bool({ default: false }),
  },
  async run({ params: { name, state, persistent, ignore_selinux_state }, host, checkMode }) {
    requireNoDash({ name });
    const isOn = (await readMode(host)) !== 'disabled';
    if (!isOn && !ignore_selinux_state) throw new ModuleError('selinux-disabled', 'SELinux is disabled on this host.');
    const values = [
      ...(isOn ? [await activeValue(host, name)] : []),
      ...(persistent ? [await storedValue(host, name)] : []),
    ];
    const wanted = state ? 'on' : 'off';
    const changed = values.some((value) => value !== wanted);
    const argv = isOn
      ? ['setsebool', ...(persistent ? ['-P'] : []), name, wanted]
      : ['semanage', 'boolean', '-N', '-m', `--${wanted}`, name];
    if (changed && !checkMode) await host.runOrFail(argv);
    return { changed, name, state, persistent };
  },
});

/** A host without SELinux's tools has no SELinux. */
async function readMode(host: Host): Promise<string> {
  return (await outputIfInstalled(host, ['getenforce']))?.trim().toLowerCase() ?? 'disabled';
}

/** Returns `undefined` if the host lacks the program, and throws if the program fails. */
async function outputIfInstalled(host: Host, argv: readonly string[]): Promise<string | undefined> {
  const result = await host.run(argv, { ownPipes: false, env: { LC_ALL: 'C' } });
  if (result.notStarted) return undefined;
  if (result.rc !== 0) throw commandFailure({ argv }, result);
  return result.stdout;
}

function settingIn(text: string, key: string): string | undefined {
  return new RegExp(`^${key}=(.*)`, 'm').exec(text)?.[1]?.trim();
}

function withSetting(text: string, key: string, value: string | undefined): string {
  const old = settingIn(text, key);
  if (old === value) return text;
  const lines = linesOf(text).map((line) => (line.startsWith(`${key}=`) ? `${key}=${value}` : line));
  return textOf(old === undefined ? [...lines, `${key}=${value}`] : lines);
}

async function checkPolicy(host: Host, policy: string | undefined): Promise<void> {
  requireOneLine({ policy });
  const { existing } = await host.files.inspect([], { exists: [`/etc/selinux/${policy}/policy`] });
  if (existing.size === 0) throw invalidOption(`Policy ${policy} does not exist in /etc/selinux/`);
}

/** Returns a message if it changed anything. Only a host with grubby has such arguments. */
async function updateKernelArguments({ host, params, checkMode }: Context): Promise<string[]> {
  const kernels = (await outputIfInstalled(host, ['grubby', '--info=ALL']))?.match(/^args=.*/gm) ?? [];
  const disables = params.state === 'disabled';
  if (kernels.every((line) => /[\s"]selinux=0\b/.test(line) === disables)) return [];
  if (!checkMode)
    await host.runOrFail(['grubby', '--update-kernel=ALL', disables ? '--args' : '--remove-args', 'selinux=0']);
  return [`Kernel SELinux state changed to '${disables ? 'disabled' : 'enabled'}'`];
}

async function activeValue(host: Host, name: string): Promise<string> {
  const { stdout } = requireProgram('getsebool', await host.run(['getsebool', name], { ownPipes: false }));
  const value = /--> (on|off)/.exec(stdout)?.[1];
  if (value === undefined) throw invalidOption(`SELinux boolean ${name} does not exist.`);
  return value;
}

/** The value after a boot. Without semanage, it is known only once `setsebool -P` has stored it. */
async function storedValue(host: Host, name: string): Promise<string | undefined> {
  const stdout = await outputIfInstalled(host, ['semanage', 'boolean', '-l', '-n']);
  if (stdout === undefined) return localValue(host, name);
  return Array.from(stdout.matchAll(/^(\S+)\s+\(\w+\s*,\s*(\w+)\)/gm)).find(([, listed]) => listed === name)?.[2];
}

async function localValue(host: Host, name: string): Promise<string | undefined> {
  const stores = ['/var/lib/selinux', '/etc/selinux'];
  const { files } = await host.files.survey({
    read: ['/etc/selinux/config', ...stores.map((store) => `${store}/*/active/booleans.local`)],
  });
  const policy = settingIn(files.get('/etc/selinux/config') ?? '', 'SELINUXTYPE');
  const lines = stores.flatMap((store) => linesOf(files.get(`${store}/${policy}/active/booleans.local`) ?? ''));
  if (lines.includes(`${name}=1`)) return 'on';
  return lines.includes(`${name}=0`) ? 'off' : undefined;
}
