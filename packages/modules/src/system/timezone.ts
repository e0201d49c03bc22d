import { type Change, defineModule, type ModuleContext, ModuleError, param } from '@tsible/core/module';
import { WantedAttributes } from '../shared/attributes.js';
import { invalidOption } from '../shared/options.js';
import { applyChanges, TextFile, wholeFile } from '../shared/text-file.js';
import { changeSetting, plannedSetting } from './planned-setting.js';

const zoneParams = { name: param.str(), hwclock: param.choice(['local', 'UTC'], { aliases: ['rtc'] }) };

type Context = ModuleContext<typeof zoneParams>;
type Settings = { readonly name: string | undefined; readonly hwclock: string | undefined };

const ZONES = '/usr/share/zoneinfo';
/** What timedatectl changes, by its name in a plan. */
const ZONE = { name: 'time zone', files: ['/etc/localtime', '/etc/timezone'] };
const CLOCK = { name: 'hardware clock', files: ['/etc/adjtime'] };

export const timezone = defineModule({
  name: 'community.general.timezone',
  linuxOnly: true,
  checkMode: true,
  plans: true,
  params: zoneParams,
  requiredOneOf: [['hwclock', 'name']],
  async run(context) {
    const { params, host } = context;
    const zone = `${ZONES}/${params.name ?? 'UTC'}`;
    const [status, known] = await host.runAll([
      { argv: ['timedatectl', 'status'], env: { LC_ALL: 'C' }, onlyReads: true },
      { argv: ['test', '-f', zone], onlyReads: true },
    ]);
    if (params.name !== undefined && (known?.rc !== 0 || params.name.includes('..')))
      throw invalidOption(`given timezone "${params.name}" is not available`, 'The host may lack the package tzdata.');
    const before = await (status?.rc === 0 ? throughSystemd(context, status.stdout) : throughFiles(context, zone));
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
  const zone = plannedSetting(host, ZONE.name) ?? /^\s*Time ?zone\s*:\s*(\S+)/m.exec(status)?.[1] ?? 'n/a';
  const clock = plannedSetting(host, CLOCK.name) ?? (/RTC in local TZ\s*:\s*yes/.test(status) ? 'local' : 'UTC');
  const before = { name: name && zone, hwclock: hwclock && clock };
  if (checkMode) return before;
  const set =
    (...args: string[]) =>
    (): Promise<unknown> =>
      host.runOrFail(['timedatectl', ...args]);
  if (name && zone !== name)
    await changeSetting(host, { ...ZONE, before: zone, after: name }, set('set-timezone', name));
  if (hwclock && clock !== hwclock)
    await changeSetting(
      host,
      { ...CLOCK, before: clock, after: hwclock },
      set('set-local-rtc', hwclock === 'local' ? 'yes' : 'no'),
    );
  return before;
}

async function throughFiles(context: Context, zone: string): Promise<Settings> {
  const { name, hwclock } = context.params;
  if (hwclock)
    throw new ModuleError(
      'option-unimplemented',
      "The option 'hwclock' is not implemented for a host without systemd.",
    );
  const found = await context.host.files.inspect([
    wholeFile('/etc/timezone'),
    wholeFile('/etc/localtime'),
    wholeFile(zone),
  ]);
  const [named, { content: current }, { content: wanted }] = found.files;
  const file = new TextFile(named, new WantedAttributes({}, found, await context.host.identity()));
  const isInUse = wanted !== undefined && current?.equals(wanted) === true;
  const link: Change[] = isInUse ? [] : [{ kind: 'link', path: '/etc/localtime', target: zone, hard: false }];
  const written = file.exists ? file.text.trim() : name;
  await applyChanges(context, [...link, ...(written === name ? [] : file.changesFor(`${name}\n`))]);
  return { name: written === name && !isInUse ? 'n/a' : written, hwclock };
}
