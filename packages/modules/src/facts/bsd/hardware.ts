import type { PlainObject } from '@tsible/core/module';
import type { Collector } from '../collector.js';

type Read = (name: string) => string | undefined;

const NAMES = [
  ...['hw.memsize', 'hw.model', 'hw.logicalcpu', 'hw.physicalcpu', 'machdep.cpu.brand_string', 'kern.osversion'],
  ...['hw.ncpu', 'hw.ncpuonline', 'hw.usermem', 'vm.stats.vm.v_page_size', 'vm.stats.vm.v_page_count'],
];

/** As in Ansible, the counts of processors are text on these systems. */
const FACTS: Readonly<Record<string, (read: Read) => PlainObject>> = {
  Darwin: (read) => ({
    memtotal_mb: megabytes(Number(read('hw.memsize'))),
    model: read('hw.model'),
    product_name: read('hw.model'),
    osversion: read('kern.osversion'),
    processor: read('machdep.cpu.brand_string'),
    processor_cores: read('hw.physicalcpu'),
    processor_vcpus: read('hw.logicalcpu'),
  }),
  FreeBSD: (read) => ({
    memtotal_mb: megabytes(Number(read('vm.stats.vm.v_page_size')) * Number(read('vm.stats.vm.v_page_count'))),
    processor_count: read('hw.ncpu'),
  }),
  OpenBSD: (read) => ({
    memtotal_mb: megabytes(Number(read('hw.usermem'))),
    processor_count: read('hw.ncpuonline'),
    processor_cores: read('hw.ncpuonline'),
  }),
};

export const hardware: Pick<Collector, 'needs' | 'collect'> = {
  // sysctl fails for the names of the other systems, and still prints the rest.
  needs: () => ({ probes: { sysctl: { argv: ['sysctl', ...NAMES], otherwise: [['true']] } } }),
  collect({ probes }, { identity }) {
    const lines = (probes.get('sysctl') ?? '').matchAll(/^([\w.]+)(?:: | ?= ?)(.*)$/gm);
    const values = new Map(Array.from(lines, ([, name, value]) => [name, value]));
    return FACTS[identity.system]?.((name) => values.get(name)) ?? {};
  },
};

function megabytes(bytes: number): number | undefined {
  return Number.isNaN(bytes) ? undefined : Math.floor(bytes / 2 ** 20);
}
