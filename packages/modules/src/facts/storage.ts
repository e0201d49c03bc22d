import { posix } from 'node:path';
import type { MountUsage, PlainObject, Survey, SurveyRequest } from '@tsible/core/module';
import { contentOf, namesUnder, outputByName, wordsOf } from './collector.js';

const BLOCK = '/sys/block';
const DISK_FILES = [
  ...[
    'size',
    'removable',
    'device/vendor',
    'device/model',
    'device/serial',
    'device/sas_address',
    'device/sas_device_handle',
    'dm/name',
  ],
  ...['queue/rotational', 'queue/scheduler', 'queue/logical_block_size', 'queue/discard_granularity'],
  ...['*[0-9]/start', '*[0-9]/size'],
];
const LINK_KINDS = { ids: '/dev/disk/by-id', uuids: '/dev/disk/by-uuid', labels: '/dev/disk/by-label' };
const SIZE_UNITS = ['Bytes', 'KB', 'MB', 'GB', 'TB', 'PB', 'EB'];

export const STORAGE_FILES = ['/proc/mounts', ...DISK_FILES.map((name) => `${BLOCK}/*/${name}`)];
export const STORAGE_PATHS = [`${BLOCK}/*/holders/*`, `${BLOCK}/*/*[0-9]/holders/*`, `${BLOCK}/*/slaves/*`];
export const STORAGE_LINKS = [...Object.values(LINK_KINDS).map((folder) => `${folder}/*`), '/dev/mapper/*'];
export const STORAGE_PROBES: SurveyRequest['probes'] = {
  inquiry: { argv: ['sg_inq'], forEach: { folder: BLOCK, prefix: '/dev/' } },
};

/** For each kind of link, the links of each device. */
type DeviceLinks = Readonly<Record<string, Readonly<Record<string, readonly string[]>>>>;

export function storageFacts(survey: Survey): PlainObject {
  const disks = namesUnder(BLOCK, survey.files.keys());
  const links = deviceLinks(survey, disks);
  return {
    devices: Object.fromEntries(disks.map((disk) => [disk, diskFacts(survey, disk, links)])),
    device_links: links,
    mounts: mountFacts(survey, links),
  };
}

function deviceLinks({ links, paths }: Survey, disks: readonly string[]): DeviceLinks {
  const group = (pairs: readonly (readonly [device: string, name: string])[]): Record<string, string[]> => {
    const names: Record<string, string[]> = {};
    for (const [device, name] of pairs) names[device] = [...(names[device] ?? []), name].sort();
    return names;
  };
  const linksIn = (folder: string) =>
    group(namesUnder(folder, links.keys()).map((name) => [posix.basename(links.get(`${folder}/${name}`) ?? ''), name]));
  return {
    ...Object.fromEntries(Object.entries(LINK_KINDS).map(([kind, folder]) => [kind, linksIn(folder)])),
    masters: group(
      disks.flatMap((disk) => namesUnder(`${BLOCK}/${disk}/slaves`, paths).map((slave) => [slave, disk] as const)),
    ),
  };
}

function diskFacts(survey: Survey, disk: string, links: DeviceLinks): PlainObject {
  const folder = `${BLOCK}/${disk}`;
  const read = (name: string): string | null => contentOf(survey, `${folder}/${name}`) ?? null;
  const sectorSize = Number(read('queue/logical_block_size') ?? 512);
  const common = (device: string, path: string): PlainObject => {
    // The kernel counts in units of 512 bytes, whatever the size of a sector.
    const bytes = Number(contentOf(survey, `${path}/size`) ?? 0) * 512;
    const holders = namesUnder(`${path}/holders`, survey.paths);
    return {
      links: Object.fromEntries(Object.entries(links).map(([kind, byDevice]) => [kind, byDevice[device] ?? []])),
      sectors: Math.floor(bytes / sectorSize),
      size: humanSize(bytes),
      holders: holders.map((holder) => contentOf(survey, `${BLOCK}/${holder}/dm/name`) ?? holder),
    };
  };
  const partitions = namesUnder(folder, survey.files.keys()).filter((name) => read(`${name}/start`) !== null);
  const partitionFacts = (name: string): PlainObject => ({
    ...common(name, `${folder}/${name}`),
    start: read(`${name}/start`),
    sectorsize: sectorSize,
    uuid: links.uuids?.[name]?.[0] ?? null,
  });
  return {
    virtual: 1,
    ...common(disk, folder),
    ...Object.fromEntries(
      ['vendor', 'model', 'sas_address', 'sas_device_handle'].map((key) => [key, read(`device/${key}`)]),
    ),
    serial: serialOf(survey, disk),
    wwn: links.ids?.[disk]?.find((id) => id.startsWith('wwn-'))?.slice('wwn-'.length),
    removable: read('removable'),
    support_discard: read('queue/discard_granularity'),
    partitions: Object.fromEntries(partitions.map((name) => [name, partitionFacts(name)])),
    rotational: read('queue/rotational'),
    scheduler_mode: /\[(.*)\]/.exec(read('queue/scheduler') ?? '')?.[1] ?? '',
    sectorsize: String(sectorSize),
    host: '',
  };
}

function serialOf(survey: Survey, disk: string): string | undefined {
  const inquiry = outputByName(survey.probes.get('inquiry')).get(disk);
  if (inquiry === undefined) return contentOf(survey, `${BLOCK}/${disk}/device/serial`);
  return /serial number:\s+(\w+)/i.exec(inquiry)?.[1];
}

function humanSize(bytes: number): string {
  const power = Math.max(
    SIZE_UNITS.findLastIndex((_, at) => bytes >= 1024 ** at),
    0,
  );
  return `${(bytes / 1024 ** power).toFixed(2)} ${SIZE_UNITS[power]}`;
}

function mountFacts({ files, links, usage }: Survey, deviceLinks: DeviceLinks): PlainObject[] {
  const unescaped = (field: string): string =>
    field.replace(/\\([0-7]{3})/g, (_, octal: string) => String.fromCharCode(Number.parseInt(octal, 8)));
  return (files.get('/proc/mounts') ?? '').split('\n').flatMap((line) => {
    const [device = '', mount = '', fstype, options, dump, passno] = wordsOf(line).map(unescaped);
    if (!/^[/\\]|:\//.test(device) || fstype === 'none') return [];
    const uuid = deviceLinks.uuids?.[posix.basename(links.get(device) ?? device)]?.[0] ?? 'N/A';
    const measured = usage.get(mount);
    return {
      mount,
      device,
      fstype,
      options,
      dump: Number(dump),
      passno: Number(passno),
      ...(measured && usageFacts(measured)),
      uuid,
    };
  });
}

function usageFacts({
  blockSize,
  fragmentSize,
  blocks,
  blocksAvailable,
  inodes,
  inodesAvailable,
}: MountUsage): PlainObject {
  return {
    size_total: fragmentSize * blocks,
    size_available: fragmentSize * blocksAvailable,
    block_size: blockSize,
    block_total: blocks,
    block_available: blocksAvailable,
    block_used: blocks - blocksAvailable,
    inode_total: inodes,
    inode_available: inodesAvailable,
    inode_used: inodes - inodesAvailable,
  };
}
