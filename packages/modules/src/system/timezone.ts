import { type Change, defineModule, type ModuleContext, ModuleError, param } from '@tsible/core/module';
import { invalidOption } from '../shared/options.js';
import { applyChanges, TextFile } from '../shared/text-file.js';

const zoneParams = { name: param.str(), hwclock: param.choice(['local', 'UTC'], { aliases: ['rtc'] }) };

type Context = ModuleContext<typeof zoneParams>;
type Settings = { readonly name: string | undefined; readonly hwclock: string | undefined };

const ZONES = '/usr/share/zoneinfo';

export const timezone = defineModule({
  name: 'community.general.timezone',
  linuxOnly: true,
  checkMode: true,
  params: zoneParams,
  requiredOneOf: [['hwclock', 'name']],
  async run(context) {
    const { params, host } = context;
    const zone = `${ZONES}/${params.name ?? 'UTC'}`;
    const [status, known, same] = await host.runAll([
      { argv: ['timedatectl', 'status'], env: { LC_ALL: 'C' } },
      { argv: ['test', '-f', zone] },
      { argv: ['cmp', '-s', zone, '/etc/localtime'] },
    ]);
    if (params.name !== undefined && (known?.rc !== 0 || params.name.includes('..')))
      throw invalidOption(`given timezone "${params.name}" is not available`, 'The host may lack the package tzdata.');
    const before = await (status?.rc === 0
      ? throughSystemd(context, status.stdout)
      : throughFiles(context, zone, same?.rc === 0));
    return {
      changed: before.name !== params.name || before.hwclock !== params.hwclock,
      diff: { before, after: params },
    };
  },
});

/** Each of these two functions returns the previous values of the task's options. */
async function throughSystemd(
  { host, params: { name, hwclock }, checkMode }: Context,
  status: string,
): Promise<Settings> {
  const before = {
    name: name && (/^\s*Time ?zone\s*:\s*(\S+)/m.exec(status)?.[1] ?? 'n/a'),
    hwclock: hwclock && (/RTC in local TZ\s*:\s*yes/.test(status) ? 'local' : 'UTC'),
  };
  if (checkMode) return before;
  if (name && before.name !== name) await host.runOrFail(['timedatectl', 'set-timezone', name]);
  if (before.hwclock !== hwclock)
    await host.runOrFail(['timedatectl', 'set-local-rtc', hwclock === 'local' ? 'yes' : 'no']);
  return before;
}

async function throughFiles(context: Context, zone: string, isInUse: boolean): Promise<Settings> {
  const { name, hwclock } = context.params;
  if (hwclock)
    throw new ModuleError(
      'option-unimplemented',
      "The option 'hwclock' is not implemented for a host without systemd.",
    );
  const file = await TextFile.read(context.host, '/etc/timezone');
  const link: Change[] = isInUse ? [] : [{ kind: 'link', path: '/etc/localtime', target: zone, hard: false }];
  const written = file.exists ? file.text.trim() : name;
  await applyChanges(context, [...link, ...(written === name ? [] : file.changesFor(`${name}\n`))]);
  return { name: written === name && !isInUse ? 'n/a' : written, hwclock };
}
