import { posix } from 'node:path';
import type { Host } from '@tsible/core/module';
import { wholeFile } from '../../shared/text-file.js';
import type { ObservedMount } from './observed.js';
import { findEntry, type MountEntry } from './table.js';

/** File systems whose files are gone once they are unmounted. */
export const IN_MEMORY = ['tmpfs', 'ramfs'];
const TAG = /^(?:PART)?(?:UUID|LABEL)=/;

export function isBind({ opts }: MountEntry): boolean {
  return /(?:^|,)r?bind(?:,|$)/.test(opts);
}

/** Whether what is mounted is known to come from another source than `wanted` names. One source can have many names. */
export async function hasOtherSource(host: Host, observed: ObservedMount, wanted: MountEntry): Promise<boolean> {
  const { mounted, fstab } = observed;
  if (mounted === undefined || mounted.fstype === 'autofs') return false;
  if (isBind(wanted)) return !observed.isBound;
  if (plain(mounted.src) === plain(wanted.src) || observed.isBound) return false;
  if (TAG.test(wanted.src)) return hasOtherTag(host, mounted, wanted.src);
  if (/^\/[^/]/.test(wanted.src)) return hasOtherDevice(host, observed, mounted, wanted.src);
  if (IN_MEMORY.includes(wanted.fstype))
    return (
      mounted.fstype !== wanted.fstype ||
      ![mounted.src, wanted.src].some((name) => ['none', 'shm', wanted.fstype].includes(name))
    );
  if (wanted.fstype.startsWith('nfs') && serverOf(mounted.src) !== serverOf(wanted.src)) return true;
  // The kernel may report any other source in a different form, so only fstab can show that the task names a new one.
  return /[:/]/.test(wanted.src) && plain(findEntry(fstab.text, wanted.name)?.src ?? '') === plain(mounted.src);
}

/**
 * Reads the mounted device's own tag, since several devices may share one. An unreadable tag counts as no difference.
 */
async function hasOtherTag(host: Host, mounted: MountEntry, src: string): Promise<boolean> {
  if (IN_MEMORY.includes(mounted.fstype)) return true;
  const [name = '', value] = src.replaceAll('"', '').split(/=(.*)/s);
  const [type, tag] = await readTags(host, ['TYPE', mounted.src], [name, mounted.src]);
  return type !== '' && tag?.toLowerCase() !== value?.toLowerCase();
}

/** `src` is a device or an image file. */
async function hasOtherDevice(
  host: Host,
  { point }: ObservedMount,
  mounted: MountEntry,
  src: string,
): Promise<boolean> {
  const { files } = await host.files.inspect([
    { path: src, follow: true, resolve: 'any' },
    { path: mounted.src, follow: true },
    wholeFile(`/sys/class/block/${posix.basename(mounted.src)}/loop/backing_file`),
  ]);
  const [{ followed: wanted, realPath }, { followed: device }, image] = files;
  if (wanted?.kind === 'file' && image.content) return image.content.toString().trimEnd() !== realPath;
  // A FUSE file system may take any path as its source.
  if (wanted?.kind !== 'block') return device?.kind === 'block' || IN_MEMORY.includes(mounted.fstype);
  if ([device?.deviceType, point.followed?.device].includes(wanted.deviceType)) return false;
  if (mounted.fstype !== 'btrfs') return true;
  // A btrfs file system may span several devices, so UUIDs are compared.
  const [own, other] = await readTags(host, ['UUID', mounted.src], ['UUID', realPath]);
  return own !== other;
}

async function readTags(
  host: Host,
  ...queries: readonly (readonly [tag: string, device: string])[]
): Promise<string[]> {
  const results = await host.runAll(
    queries.map(([tag, device]) => ({ argv: ['blkid', '-s', tag, '-o', 'value', '--', device], onlyReads: true })),
  );
  return results.map(({ stdout }) => stdout.trim());
}

function plain(source: string): string {
  return source.replace(/(?<=[^:/])\/+$/, '');
}

function serverOf(source: string): string {
  return source.split(':/')[0] ?? '';
}
