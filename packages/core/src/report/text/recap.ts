import type { EventOf, HostCounts } from '../../events/index.js';
import { compareText, type Dict } from '../../values/index.js';
import { formatJson } from './result.js';
import type { Screen, Tone } from './screen.js';

const COLUMNS: readonly (readonly [keyof HostCounts, Tone])[] = [
  ['ok', 'ok'],
  ['changed', 'changed'],
  ['unreachable', 'unreachable'],
  ['failed', 'error'],
  ['skipped', 'skip'],
  ['rescued', 'ok'],
  ['ignored', 'warn'],
];

export function printRecap(screen: Screen, { hosts, customStats }: EventOf<'recap'>, showCustomStats: boolean): void {
  screen.banner('PLAY RECAP');
  for (const [host, counts] of hosts) {
    const tone = counts.failed + counts.unreachable > 0 ? 'error' : counts.changed > 0 ? 'changed' : 'ok';
    const cells = COLUMNS.map(([name, own]) =>
      screen.paint(`${name}=${String(counts[name]).padEnd(4)}`, counts[name] > 0 ? own : undefined),
    );
    screen.painted(`${screen.paint(host, tone)}${' '.repeat(Math.max(0, 26 - host.length))} : ${cells.join(' ')}`);
  }
  screen.line('');
  if (showCustomStats && customStats.size > 0) printCustomStats(screen, customStats);
}

function printCustomStats(screen: Screen, stats: ReadonlyMap<string, Dict>): void {
  const oneLine = (data: Dict): string => formatJson(data, ' ').replaceAll('\n', '');
  screen.banner('CUSTOM STATS:');
  for (const [host, data] of [...stats].sort(([a], [b]) => compareText(a, b))) {
    if (host !== '_run') screen.line(`\t${host}: ${oneLine(data)}`);
  }
  const run = stats.get('_run');
  if (run !== undefined) screen.line(`\n\tRUN: ${oneLine(run)}`);
  screen.line('');
}
