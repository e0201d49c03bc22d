import { commandFailure, defineModule, type ModuleContext, ModuleError, param } from '@tsible/core/module';
import { invalidOption } from '../shared/options.js';
import { requireProgram } from '../shared/program.js';
import { type Item, itemOf, itemParams } from './firewalld-items.js';

const firewalldParams = {
  ...itemParams,
  state: param.choice(['absent', 'disabled', 'enabled', 'present'], { required: true }),
  zone: param.str(),
  permanent: param.bool({ default: false }),
  immediate: param.bool({ default: false }),
  offline: param.bool({ default: false }),
  timeout: param.int({ default: 0 }),
};

type Context = ModuleContext<typeof firewalldParams>;

/** The command prefix for the runtime firewall or for its permanent configuration. */
type Layer = readonly string[];

const [RUNNING, PERMANENT, OFFLINE] = [['firewall-cmd'], ['firewall-cmd', '--permanent'], ['firewall-offline-cmd']];
const ONLY_PERMANENT =
  "Zone operations must be permanent. Make sure you didn't set the 'permanent' flag to 'false' or the 'immediate' flag to 'true'.";

export const firewalld = defineModule({
  name: 'ansible.posix.firewalld',
  checkMode: true,
  params: firewalldParams,
  mutuallyExclusive: [
    [
      'service',
      'port',
      'protocol',
      'port_forward',
      'rich_rule',
      'source',
      'interface',
      'icmp_block',
      'icmp_block_inversion',
      'masquerade',
      'forward',
      'target',
    ],
  ],
  async run(context) {
    const { host, params } = context;
    const layers = await chooseLayers(context);
    const zone = params.zone ?? (await host.runOrFail([layers[0]?.[0] ?? '', '--get-default-zone'])).stdout.trim();
    const item = itemOf(params, params.state, zone);
    const isAboutZone = item === undefined || item.answer !== undefined;
    if (isAboutZone && layers.includes(RUNNING)) throw invalidOption(ONLY_PERMANENT);
    if (item ? !isAboutZone && /sent$/.test(params.state) : params.zone === undefined)
      throw invalidOption('absent and present state can only be used in zone level operations');
    const messages = new Set<string | undefined>();
    for (const layer of layers)
      messages.add(await (item ? convergeItem(context, layer, zone, item) : convergeZone(context, layer, zone)));
    const done = [...messages].flatMap((message) => message ?? []);
    if (context.checkMode && done.length > 0) return { changed: true };
    const kind =
      layers.length > 1
        ? 'Permanent and Non-Permanent(immediate)'
        : layers.includes(RUNNING)
          ? 'Non-permanent'
          : 'Permanent';
    const note = layers.includes(OFFLINE) ? ['(offline operation: only on-disk configs were altered)'] : [];
    return { changed: done.length > 0, msg: [`${kind} operation`, ...done, ...note].join(', ') };
  },
});

async function chooseLayers({ host, params: { permanent, immediate, offline } }: Context): Promise<Layer[]> {
  if (offline && !permanent) throw invalidOption('offline cannot be enabled unless permanent changes are allowed');
  const { rc } = requireProgram('firewall-cmd', await host.run(['firewall-cmd', '--state'], { ownPipes: false }));
  if (rc === 0) return permanent ? [PERMANENT, ...(immediate ? [RUNNING] : [])] : [RUNNING];
  if (permanent && (offline || !immediate)) return [OFFLINE];
  throw new ModuleError(
    'firewalld-stopped',
    'firewall is not currently running, unable to perform immediate actions without a running firewall daemon',
  );
}

/** Each of these two returns a message if it made a change. */
async function convergeItem(
  { host, params, checkMode }: Context,
  layer: Layer,
  zone: string,
  item: Item,
): Promise<string | undefined> {
  const argv = [...layer, `--zone=${zone}`, item.query];
  const result = await host.run(argv, { ownPipes: false });
  const answer = result.stdout.trim();
  if (result.rc !== 0 && answer !== 'no') throw commandFailure({ argv }, result);
  const plain = (target: string): string => target.replaceAll('%', '');
  if (item.answer === undefined ? (result.rc === 0) === item.isWanted : plain(answer) === plain(item.answer))
    return undefined;
  const expires = layer === RUNNING && params.timeout > 0 && item.change.startsWith('--add');
  // In the offline tool, --remove-service applies only to the default zone.
  const change =
    layer === OFFLINE ? item.change.replace(/^--remove-service=/, '--remove-service-from-zone=') : item.change;
  if (!checkMode)
    await host.runOrFail([...layer, `--zone=${zone}`, change, ...(expires ? [`--timeout=${params.timeout}`] : [])]);
  return item.message;
}

async function convergeZone(
  { host, params: { state }, checkMode }: Context,
  layer: Layer,
  zone: string,
): Promise<string | undefined> {
  const isWanted = state === 'present' || state === 'enabled';
  const { stdout } = await host.runOrFail([...layer, '--get-zones'], { ownPipes: false });
  if (stdout.split(/\s+/).includes(zone) === isWanted) return undefined;
  if (!checkMode) await host.runOrFail([...layer, `--${isWanted ? 'new' : 'delete'}-zone=${zone}`]);
  return `${isWanted ? 'Added' : 'Removed'} zone ${zone}, Changed zone ${zone} to ${state}`;
}
