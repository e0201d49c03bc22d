import { posix } from 'node:path';
import type { Identity, Plain, Survey, SurveyRequest } from '@tsible/core/module';

const FORMAT = ['--noheadings', '--nosuffix', '--units', 'g', '--separator', ','];

/** Only root can read LVM's state. The probe `lvm` shows whether its tools are installed. */
export function lvmProbes({ uid }: Identity): SurveyRequest['probes'] {
  if (uid !== 0) return {};
  return {
    lvm: { argv: ['command', '-v', 'vgs'] },
    ...Object.fromEntries(['vgs', 'lvs', 'pvs'].map((program) => [program, { argv: [program, ...FORMAT] }])),
  };
}

export function lvmFacts({ probes, links }: Pick<Survey, 'probes' | 'links'>): Plain {
  if (!probes.has('lvm')) return 'N/A';
  const rowsOf = (program: string): string[][] =>
    (probes.get(program)?.match(/\S.*/g) ?? []).map((line) => line.trim().split(','));
  const volumes = rowsOf('lvs');
  const volumesIn = (group: string | undefined): Plain =>
    Object.fromEntries(volumes.filter(([, vg]) => vg === group).map(([name, , , size_g]) => [name, { size_g }]));
  // A device named `/dev/dm-N` is listed under its link in /dev/mapper.
  const mapperName = (device = ''): string =>
    [...links].find(
      ([link, to]) => link.startsWith('/dev/mapper/') && posix.resolve('/dev/mapper', to) === device,
    )?.[0] ?? device;
  return {
    lvs: Object.fromEntries(volumes.map(([name, vg, , size_g]) => [name, { size_g, vg }])),
    vgs: Object.fromEntries(
      rowsOf('vgs').map(([name, num_pvs, num_lvs, ...rest]) => [
        name,
        { size_g: rest.at(-2), free_g: rest.at(-1), num_lvs, num_pvs, lvs: volumesIn(name) },
      ]),
    ),
    pvs: Object.fromEntries(
      rowsOf('pvs').map(([device, vg, , , size_g, free_g]) => [mapperName(device), { size_g, free_g, vg }]),
    ),
  };
}
