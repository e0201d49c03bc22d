import { posix } from 'node:path';
import {
  defineModule,
  globToRegExp,
  type ModuleContext,
  ModuleError,
  type PlainObject,
  param,
  toText,
} from '@tsible/core/module';
import { invalidOption } from '../../shared/options.js';
import { linesOf, wholeFile } from '../../shared/text-file.js';
import { parseEntry } from './table.js';

const factParams = {
  sources: param.list(param.str(), { default: ['all'], nullable: true }),
  devices: param.list(param.str(), { default: [], nullable: true }),
  fstypes: param.list(param.str(), { default: [], nullable: true }),
  mount_binary: param.raw({ default: 'mount' }),
  timeout: param.float(),
  on_timeout: param.choice(['error', 'warn', 'ignore'], { default: 'error' }),
  include_aggregate_mounts: param.bool(),
};

type Context = ModuleContext<typeof factParams>;
type Mount = PlainObject & { readonly device: string; readonly mount: string; readonly fstype: string };

const [DYNAMIC, STATIC] = [['/etc/mtab', '/proc/mounts'], ['/etc/fstab']];
const GROUPS: Readonly<Record<string, readonly string[]>> = {
  all: [...DYNAMIC, ...STATIC],
  dynamic: DYNAMIC,
  static: STATIC,
};
/** The exit codes of GNU's and busybox's `timeout` when they kill the command. */
const TIMED_OUT = [124, 137];

export const mountFacts = defineModule({
  name: 'ansible.builtin.mount_facts',
  linuxOnly: true,
  checkMode: true,
  neverChanges: true,
  factNames: /^(?:mount_points|aggregate_mounts)$/,
  params: factParams,
  async run(context) {
    const { sources, devices, fstypes, timeout, include_aggregate_mounts } = context.params;
    if (timeout !== undefined && timeout <= 0)
      throw invalidOption(`argument 'timeout' must be a positive number or null, not ${timeout}`);
    if (sources.includes('')) throw invalidOption('sources contains an empty string');
    const fits = (text: string, patterns: readonly string[]): boolean =>
      patterns.length === 0 || patterns.some((glob) => globToRegExp(glob).test(text));
    const listed = (await listMounts(context)).filter(
      ({ device, fstype }) => fits(device, devices) && fits(fstype, fstypes),
    );
    const mounts = await describe(context, listed);
    const first = mounts.filter(({ mount }, at) => mounts.findIndex((other) => other.mount === mount) === at);
    const mount_points = Object.fromEntries(first.map((found) => [found.mount, found]));
    return {
      changed: false,
      ansible_facts: { mount_points, aggregate_mounts: include_aggregate_mounts ? mounts : [] },
    };
  },
});

async function listMounts(context: Context): Promise<Mount[]> {
  const { host, params } = context;
  const sources = [
    ...new Set((params.sources.length > 0 ? params.sources : ['all']).flatMap((name) => GROUPS[name] ?? name)),
  ];
  const { files } = await host.files.inspect(sources.map((path) => ({ ...wholeFile(path), resolve: 'any' as const })));
  // /etc/mtab is usually a link to the kernel's list, whose path holds a process's id.
  const real = files.map(({ realPath }) => realPath.replace(/^\/proc\/\d+\//, '/proc/'));
  const lists = files.map(({ path, content = '' }, at) => {
    if (path === 'mount') return askProgram(context);
    return real.indexOf(real[at] ?? '') < at ? [] : linesOf(content.toString()).flatMap((line) => fromLine(path, line));
  });
  return (await Promise.all(lists)).flat();
}

function fromLine(source: string, line: string): Mount[] {
  const entry = parseEntry(line);
  if (entry === undefined) return [];
  const { src: device, name: mount, fstype, opts: options } = entry;
  const numbers = line.trim().split(/\s+/).length > 4 ? { dump: Number(entry.dump), passno: Number(entry.passno) } : {};
  return [{ device, mount, fstype, options, ...numbers, ansible_context: { source, source_data: line } }];
}

async function askProgram({ host, params: { mount_binary } }: Context): Promise<Mount[]> {
  if (!mount_binary) return [];
  const { stdout } = await host.runOrFail([toText(mount_binary)], { ownPipes: false });
  return Array.from(
    stdout.matchAll(/^(.+?) on (.+) type (\S+) \((.*)\)$/gm),
    ([source_data, device = '', mount = '', fstype = '', options]) => ({
      device,
      mount,
      fstype,
      options,
      ansible_context: { source: 'mount', source_data },
    }),
  );
}

/** Adds each file system's size and UUID. */
async function describe(
  { host, params: { timeout, on_timeout }, warn }: Context,
  mounts: readonly Mount[],
): Promise<Mount[]> {
  const limit = timeout === undefined ? [] : ['timeout', '-s', 'KILL', String(timeout)];
  const usages = await host.runAll(
    mounts.map(({ mount }) => ({ argv: [...limit, 'stat', '-fc', '%s %S %b %a %c %d', '--', mount] })),
  );
  const { links } = await host.files.survey({ links: ['/dev/disk/by-uuid/*', '/dev/mapper/*'] });
  const uuids = new Map(
    [...links].flatMap(([path, target]) =>
      path.includes('by-uuid') ? [[posix.basename(target), posix.basename(path)]] : [],
    ),
  );
  return mounts.map((found, at) => {
    const { rc = 1, stdout = '' } = usages[at] ?? {};
    const late = `Timed out getting mount size for mount ${found.mount} (type ${found.fstype})`;
    if (TIMED_OUT.includes(rc) && on_timeout === 'error') throw new ModuleError('mount-timeout', late);
    if (TIMED_OUT.includes(rc) && on_timeout === 'warn') warn(late);
    const uuid =
      /^UUID=(.*)/.exec(found.device)?.[1] ??
      uuids.get(posix.basename(links.get(found.device) ?? found.device)) ??
      null;
    return { ...found, ...(rc === 0 && sizeFacts(stdout)), uuid };
  });
}

function sizeFacts(output: string): PlainObject {
  const [block_size, unit = 0, block_total = 0, block_available = 0, inode_total = 0, inode_available = 0] = output
    .split(' ')
    .map(Number);
  const blocks = { block_size, block_total, block_available, block_used: block_total - block_available };
  const inodes = { inode_total, inode_available, inode_used: inode_total - inode_available };
  return { size_total: unit * block_total, size_available: unit * block_available, ...blocks, ...inodes };
}
