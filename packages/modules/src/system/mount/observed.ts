import { posix } from 'node:path';
import { type FileState, type Host, type ModuleContext, ModuleError, param } from '@tsible/core/module';
import { WantedAttributes } from '../../shared/attributes.js';
import { requireProgram } from '../../shared/program.js';
import { linesOf, TextFile, wholeFile } from '../../shared/text-file.js';
import { recordSetting } from '../planned-setting.js';
import { type MountEntry, parseEntry } from './table.js';

export const mountParams = {
  path: param.path({ required: true, aliases: ['name'] }),
  state: param.choice(['absent', 'absent_from_fstab', 'mounted', 'present', 'unmounted', 'remounted', 'ephemeral'], {
    required: true,
  }),
  src: param.path(),
  fstype: param.str(),
  opts: param.str(),
  opts_no_log: param.bool({ default: false }),
  dump: param.str({ default: '0' }),
  passno: param.str({ default: '0' }),
  fstab: param.str({ default: '/etc/fstab', nullable: true }),
  boot: param.bool({ default: true }),
  backup: param.bool({ default: false }),
};

export type MountContext = ModuleContext<typeof mountParams>;

export interface ObservedMount {
  readonly fstab: TextFile;
  readonly point: FileState;
  /** What is mounted there now. */
  readonly mounted: MountEntry | undefined;
  /** True if that mount hides another one at the same mount point. */
  readonly isStacked: boolean;
  /** True if the mount point is the same file or directory as `src`. */
  readonly isBound: boolean;
}

export async function observeMount({ host, params }: MountContext): Promise<ObservedMount> {
  const found = await host.files.inspect([
    wholeFile(params.fstab),
    { path: params.path, follow: true, resolve: 'any' },
    wholeFile('/proc/mounts'),
    // A remote source is not a path, so this query then finds nothing.
    { path: params.src ?? params.path, follow: true },
  ]);
  const [fstab, point, mounts, { followed: source }] = found.files;
  const wanted = new WantedAttributes({}, found, await host.identity());
  const entries = linesOf(new TextFile(mounts, wanted).text).map(parseEntry);
  const there = entries.filter((entry) => entry?.name === posix.resolve('/', point.realPath));
  return {
    fstab: new TextFile(fstab, wanted),
    point,
    mounted: there.at(-1),
    isStacked: there.filter((entry) => entry?.fstype !== 'autofs').length > 1,
    isBound: source !== undefined && source.device === point.followed?.device && source.inode === point.followed.inode,
  };
}

/** Runs mount or umount on the task's path. `action` names it in a failure. */
export async function runOnPath(
  { host, params }: MountContext,
  argv: readonly string[],
  action: string,
): Promise<void> {
  if (host.plan) return planOnPath(host, params.path, argv);
  const { rc, stdout, stderr } = requireProgram(argv[0] ?? '', await host.run([...argv, '--', params.path]));
  if (rc === 0) return;
  const said =
    params.opts_no_log && params.opts ? (stdout + stderr).replaceAll(params.opts, '********') : stdout + stderr;
  throw new ModuleError('mount-failed', `Error ${action} ${params.path}: ${said}`);
}

/** What is at the mount point is unknown once a file system has come or gone. */
async function planOnPath(host: Host, path: string, [program, ...options]: readonly string[]): Promise<void> {
  if ((await host.identity()).uid !== 0) host.plan?.noteUnknown(`Only a run shows whether ${program} needs root here.`);
  host.plan?.noteAssumption(`The kernel must accept the ${program} of ${path}.`);
  const name = `file system on ${path}`;
  if (program === 'umount') recordSetting(host, { name, before: 'mounted', after: '', files: [path] });
  else if (options.some((option) => /^remount(?:,|$)/.test(option)))
    recordSetting(host, { name, before: 'mounted', after: 'remounted' });
  else recordSetting(host, { name, before: '', after: 'mounted', files: [path] });
}
