import type { PlainObject, Survey } from '@tsible/core/module';
import { type Collector, contentOf, wordsOf } from './collector.js';
import { lvmFacts, lvmProbes } from './lvm.js';
import { machineOf } from './platform.js';
import { STORAGE_FILES, STORAGE_LINKS, STORAGE_PATHS, STORAGE_PROBES, storageFacts } from './storage.js';

const DMI = '/sys/devices/virtual/dmi/id';
const DMI_FACTS = [
  ...['bios_date', 'bios_vendor', 'bios_version', 'board_asset_tag', 'board_name', 'board_serial', 'board_vendor'],
  ...['board_version', 'chassis_asset_tag', 'chassis_serial', 'chassis_vendor', 'chassis_version', 'product_name'],
  ...['product_serial', 'product_uuid', 'product_version'],
];

/** SMBIOS's chassis types, by number. */
const FORM_FACTORS =
  `Unknown,Other,Unknown,Desktop,Low Profile Desktop,Pizza Box,Mini Tower,Tower,Portable,Laptop,Notebook,\
Hand Held,Docking Station,All In One,Sub Notebook,Space-saving,Lunch Box,Main Server Chassis,Expansion Chassis,\
Sub Chassis,Bus Expansion Chassis,Peripheral Chassis,RAID Chassis,Rack Mount Chassis,Sealed-case PC,Multi-system,\
CompactPCI,AdvancedTCA,Blade,Blade Enclosure,Tablet,Convertible,Detachable,IoT Gateway,Embedded PC,Mini PC,Stick PC`.split(
    ',',
  );

export const hardware: Collector = {
  name: 'hardware',
  provides: ['processor', 'processor_cores', 'processor_count', 'mounts', 'devices'],
  requires: ['platform'],
  minimal: false,
  needs: ({ timeout, identity }) => ({
    read: [
      ...['cpuinfo', 'meminfo', 'uptime', 'self/status'].map((name) => `/proc/${name}`),
      ...[...DMI_FACTS, 'chassis_type', 'sys_vendor'].map((name) => `${DMI}/${name}`),
      ...STORAGE_FILES,
    ],
    list: STORAGE_PATHS,
    links: STORAGE_LINKS,
    probes: { ...STORAGE_PROBES, ...lvmProbes(identity) },
    mountTimeout: timeout,
  }),
  collect: (survey) => ({
    ...processorFacts(survey.files.get('/proc/cpuinfo') ?? '', machineOf(survey)),
    processor_nproc: countAllowedProcessors(survey.files.get('/proc/self/status') ?? ''),
    ...memoryFacts(survey.files.get('/proc/meminfo') ?? ''),
    ...firmwareFacts(survey),
    ...storageFacts(survey),
    lvm: lvmFacts(survey),
    uptime_seconds: Number.parseInt(contentOf(survey, '/proc/uptime') ?? '0', 10),
  }),
};

export function processorFacts(cpuinfo: string, machine: string): PlainObject {
  const fields = Array.from(cpuinfo.matchAll(/^([^:\n]*?)[ \t]*:[ \t]*(.*)$/gm), ([, key = '', value = '']) => ({
    key,
    value,
  }));
  const all = (...keys: string[]): string[] =>
    fields.filter(({ key }) => keys.includes(key)).map(({ value }) => value.trim());
  const logical = machine === 's390x' ? Number(all('# processors')[0] ?? 1) : all('processor').length;
  const count = new Set(all('physical id')).size || logical;
  const cores = Number(all('cpu cores')[0] ?? 1);
  const threads = Math.max(Math.round(Number(all('siblings')[0] ?? 1) / cores), 1);
  return {
    processor: all('model name', 'Processor', 'vendor_id', 'cpu', 'Vendor', 'processor'),
    flags: all('flags').length > 0 ? wordsOf(all('flags')[0]) : undefined,
    processor_count: count,
    processor_cores: cores,
    processor_threads_per_core: threads,
    processor_vcpus: logical,
  };
}

function countAllowedProcessors(status: string): number {
  const ranges = /^Cpus_allowed_list:\s*(\S+)/m.exec(status)?.[1]?.split(',') ?? ['0'];
  return ranges.reduce((count, range) => {
    const [first = 0, last = first] = range.split('-').map(Number);
    return count + last - first + 1;
  }, 0);
}

export function memoryFacts(meminfo: string): PlainObject {
  const megabytes = (key: string): number =>
    Math.floor(Number(new RegExp(`^${key}:\\s*(\\d+)`, 'm').exec(meminfo)?.[1] ?? 0) / 1024);
  const [total, free, swapTotal, swapFree] = [
    megabytes('MemTotal'),
    megabytes('MemFree'),
    megabytes('SwapTotal'),
    megabytes('SwapFree'),
  ];
  const freeOfCache = free + megabytes('Cached') + megabytes('Buffers');
  return {
    memtotal_mb: total,
    memfree_mb: free,
    swaptotal_mb: swapTotal,
    swapfree_mb: swapFree,
    memory_mb: {
      real: { total, used: total - free, free },
      nocache: { free: freeOfCache, used: total - freeOfCache },
      swap: { total: swapTotal, free: swapFree, used: swapTotal - swapFree, cached: megabytes('SwapCached') },
    },
  };
}

function firmwareFacts(survey: Survey): PlainObject {
  const read = (name: string): string => contentOf(survey, `${DMI}/${name}`) ?? 'NA';
  const chassis = read('chassis_type');
  return {
    ...Object.fromEntries(DMI_FACTS.map((name) => [name, read(name)])),
    form_factor: chassis === 'NA' ? chassis : (FORM_FACTORS[Number(chassis)] ?? `unknown (${chassis})`),
    system_vendor: read('sys_vendor'),
  };
}
