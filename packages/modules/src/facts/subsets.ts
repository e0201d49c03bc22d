import { didYouMean, ModuleError } from '@tsible/core/module';
import { facter, ohai } from './agents.js';
import type { Collector } from './collector.js';
import { dateTime } from './date-time.js';
import { distribution } from './distribution.js';
import { hardware } from './hardware.js';
import { local } from './local.js';
import { packageManager, serviceManager, systemd } from './managers.js';
import { network } from './network.js';
import { platform, python } from './platform.js';
import { securityCollectors } from './security.js';
import { systemCollectors } from './system.js';
import { virtual } from './virtual.js';

/** The network collector comes first, so that an interface's name cannot overwrite another fact. */
const COLLECTORS: readonly Collector[] = [
  ...[network, platform, python, distribution, packageManager, serviceManager, systemd, dateTime, local],
  ...[...securityCollectors, ...systemCollectors, hardware, virtual, facter, ohai],
];

/** The collectors that `gather_subset` asks for. A subset that is named is gathered, whatever else is excluded. */
export function chooseCollectors(subsets: readonly string[]): Collector[] {
  const asked = subsets.filter((name) => !name.startsWith('!'));
  const excluded = subsets.filter((name) => name.startsWith('!')).map((name) => name.slice(1));
  const named = new Set(asked.filter((name) => name !== 'all' && name !== 'min').map(collectorCalled));
  const isChosen = (collector: Collector): boolean => {
    const group = collector.minimal ? 'min' : 'all';
    if (named.has(collector)) return true;
    return (
      (collector.minimal || asked.includes('all')) && !excluded.includes(group) && !excluded.includes(collector.name)
    );
  };
  const chosen = COLLECTORS.filter(isChosen);
  const required = chosen.flatMap(({ requires = [] }) => requires);
  return COLLECTORS.filter((collector) => chosen.includes(collector) || required.includes(collector.name));
}

function collectorCalled(subset: string): Collector {
  const collector = COLLECTORS.find(({ name, provides }) => name === subset || provides?.includes(subset));
  if (collector !== undefined) return collector;
  const names = ['all', 'min', ...COLLECTORS.map(({ name }) => name)].sort();
  throw new ModuleError(
    'subset-unknown',
    `Bad subset '${subset}'. gather_subset options allowed: ${names.join(', ')}`,
    {
      hint: didYouMean(subset, names),
    },
  );
}
