import diskUsageScript from './disk-usage.sh';
import { type Cause, field, linesOf } from './failure.js';

/** Read-only images and kernel file systems are always full, so they are ignored. */
const NEVER_WRITTEN = /^(?:\/dev\/loop|\/dev\/sr|snapfuse|squashfuse|udev|devtmpfs)/;

interface Usage {
  readonly mount: string;
  readonly total: number;
  readonly free: number;
}

export const fullDisk: Cause = {
  name: 'full-disk',
  symptoms: /No space left on device|enough free space|more space needed on the|No space left$/m,
  async examine({ host, args, text }) {
    const path = field(args, 'dest', 'path') ?? /(\/[^\s'’:]+)['’]?: No space left/.exec(text)?.[1];
    const [blocks = [], inodes = []] = (await host.script(diskUsageScript, [path ?? ''])).stdout
      .split('\n\n')
      .map(usagesIn);
    const exhausted = inodes.find(({ free }) => free === 0);
    if (exhausted !== undefined)
      return `The file system at ${exhausted.mount} has used all of its ${exhausted.total} inodes.`;
    const [fullest] = blocks.toSorted((a, b) => a.free / a.total - b.free / b.total);
    // A partial file has been removed by now, so the file system of a known path may no longer be full.
    if (fullest === undefined || (path === undefined && fullest.free > fullest.total / 20)) return undefined;
    return `The file system at ${fullest.mount} has ${size(fullest.free)} free, of ${size(fullest.total)}.`;
  },
};

function usagesIn(table: string): Usage[] {
  return linesOf(table).flatMap((line) => {
    const [, total, free, mount] = /\s(\d+)\s+\d+\s+(\d+)\s+\d+%\s+(\/.*)$/.exec(line) ?? [];
    return mount === undefined || total === '0' || NEVER_WRITTEN.test(line)
      ? []
      : [{ mount, total: Number(total), free: Number(free) }];
  });
}

function size(kilobytes: number): string {
  if (kilobytes < 1024) return `${kilobytes} kB`;
  return kilobytes < 1024 ** 2 ? `${Math.round(kilobytes / 1024)} MB` : `${(kilobytes / 1024 ** 2).toFixed(1)} GB`;
}
