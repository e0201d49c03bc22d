import { posix } from 'node:path';
import type { Host } from '@tsible/core/module';
import { wholeFile } from '../../shared/text-file.js';
import type { Scene } from './scene.js';
import { findEntry, type MountEntry } from './table.js';

/** File systems whose files are gone once they are unmounted. */
export const IN_MEMORY = ['tmpfs', 'ramfs'];
const TAG = /^(?:PART)?(?:UUID|LABEL)=/;

export function isBind({ opts }: MountEntry): boolean {
  return /(?:^|,)r?bind(?:,|$)/.test(opts);
}

/** Whether what is mounted is known to come from another source than `wanted` names. One source can have many names. */
export async function hasOtherSource(host: Host, scene: Scene, wanted: MountEntry): Promise<boolean> {
  const { mounted, fstab } = scene;
  if (mounted === undefined || mounted.fstype === 'autofs') return false;
  if (isBind(wanted)) return !scene.isBound;
  if (plain(mounted.src) === plain(wanted.src) || scene.isBound) return false;
  if (TAG.test(wanted.src) || /^\/[^/]/.test(wanted.src)) return hasOtherDevice(host, scene, mounted, wanted.src);
  if (IN_MEMORY.includes(wanted.fstype))
    return (
      mounted.fstype !== wanted.fstype ||
      ![mounted.src, wanted.src].some((name) => ['none', 'shm', wanted.fstype].includes(name))
    );
  if (wanted.fstype.startsWith('nfs') && serverOf(mounted.src) !== serverOf(wanted.src)) return true;
  // The kernel may spell any other source in its own way, so only fstab can show that the task names a new one.
  return /[:/]/.test(wanted.src) && plain(findEntry(fstab.text, wanted.name)?.src ?? '') === plain(mounted.src);
}

/** `src` is a device, a tag that stands for one, or an image file. */
async function hasOtherDevice(host: Host, { point }: Scene, mounted: MountEntry, src: string): Promise<boolean> {
  const tagged = TAG.test(src) ? await host.run(['findfs', src.replaceAll('"', '')], { ownPipes: false }) : undefined;
  if (tagged?.notStarted) return false;
  const { files } = await host.files.inspect([
    { path: tagged ? tagged.stdout.trim() : src, follow: true, resolve: 'any' },
    { path: mounted.src, follow: true },
    wholeFile(`/sys/class/block/${posix.basename(mounted.src)}/loop/backing_file`),
  ]);
  const [wanted, device, image] = files;
  if (wanted.followed?.kind === 'file')
    return image.content?.toString().trimEnd() !== wanted.realPath && !mounted.fstype.startsWith('fuse');
  // A btrfs file system may span several devices, and a FUSE one may take any path as its source.
  if (mounted.fstype === 'btrfs' && wanted.followed !== undefined)
    return spansNoSuchDevice(host, mounted.src, wanted.realPath);
  if (wanted.followed?.kind !== 'block') return device.followed?.kind === 'block' || IN_MEMORY.includes(mounted.fstype);
  return ![device.followed?.deviceType, point.followed?.device].includes(wanted.followed.deviceType);
}

async function spansNoSuchDevice(host: Host, mounted: string, wanted: string): Promise<boolean> {
  const { stdout } = await host.run(['blkid', '-s', 'UUID', '-o', 'value', mounted, wanted], { ownPipes: false });
  return new Set(stdout.trim().split('\n')).size > 1;
}

function plain(source: string): string {
  return source.replace(/(?<=[^:/])\/+$/, '');
}

function serverOf(source: string): string {
  return source.split(':/')[0] ?? '';
}
