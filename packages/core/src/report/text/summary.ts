import type { Location } from '../../errors/index.js';
import type { EventListener, EventOf, ResultEvent } from '../../events/index.js';
import { someOf } from '../../text/index.js';
import { escapeRegex, splitLines, toText } from '../../values/index.js';
import { type Screen, withVisibleControls } from './screen.js';

const MOST_GROUPS = 10;
const LAST_LINES = 5;
const WIDTH = 300;

interface Group {
  readonly title: string;
  readonly details: readonly string[];
  readonly hosts: Set<string>;
}

/** After the recap, prints on stderr the failures that stopped a host, grouping identical ones. */
export function summaryReporter(screen: Screen): EventListener {
  const groups = new Map<string, Group>();
  /** The first failed item of each host, which is the one that was diagnosed. */
  const items = new Map<string, EventOf<'item-result'>>();

  function add(event: EventOf<'task-result'>): void {
    const item = event.fault === undefined ? items.get(event.host) : undefined;
    const title = `${event.status === 'failed' ? 'FAILED' : 'UNREACHABLE'}: ${event.task.title}${item === undefined ? '' : ` (item=${item.label})`}`;
    const details = detailsOf(item ?? event);
    // Host names, addresses and process ids are removed from the key, so that the same failure groups across hosts.
    const key = [title, placeOf(event.task.location), ...details]
      .join('\n')
      .replace(new RegExp(`(?<![a-z\\d])${escapeRegex(event.host)}(?![a-z\\d])`, 'g'), '')
      .replace(/\b\d+(?:\.\d+){3}\b|(?<=[Pp]rocess )\d+/g, '');
    const group = groups.get(key) ?? { title, details, hosts: new Set<string>() };
    groups.set(key, group);
    group.hosts.add(event.host);
  }

  return (event) => {
    if (event.type === 'item-result' && event.fault !== undefined && !items.has(event.host))
      items.set(event.host, event);
    if (event.type === 'task-result') {
      if (['failed', 'unreachable'].includes(event.status) && !event.isIgnored && !event.isRescued) add(event);
      items.delete(event.host);
    }
    if (event.type === 'run-end' && event.exitCode !== 0 && groups.size > 0) print(screen, [...groups.values()]);
  };
}

function detailsOf({ task, fault, result }: ResultEvent): string[] {
  const text = (name: string): string => toText(result.get(name) ?? '').trim();
  const [message = '', ...more] = splitLines(fault?.message ?? text('msg'));
  const rc = result.get('rc') ?? 0;
  const printed = [text('stderr'), text('module_stderr'), text('stdout')].find((output) => output !== '') ?? '';
  const cause = placeOf(fault?.location);
  return [
    ...(task.location === undefined ? [] : [`in ${placeOf(task.location)}`]),
    ...(fault?.includedFrom ?? []).map((location) => `from ${placeOf(location)}`),
    `${shortened(message)}${rc === 0 ? '' : ` (rc ${toText(rc)})`}`,
    ...(fault?.location === undefined || fault.location.file === task.location?.file ? [] : [`in ${cause}`]),
    ...(printed === '' ? more : splitLines(printed)).slice(-LAST_LINES).map((line) => `| ${shortened(line)}`),
    ...(fault?.hint === undefined ? [] : splitLines(`Hint: ${fault.hint}`)),
  ];
}

function print(screen: Screen, groups: readonly Group[]): void {
  for (const { title, details, hosts } of groups.slice(0, MOST_GROUPS)) {
    const names = [...hosts].sort(new Intl.Collator('en', { numeric: true }).compare);
    screen.errorLine(withVisibleControls(title), 'error');
    screen.errorLine(withVisibleControls([`on ${someOf(names)}`, ...details].map((line) => `  ${line}\n`).join('')));
  }
  if (groups.length > MOST_GROUPS)
    screen.errorLine(`${groups.length - MOST_GROUPS} other failures are in the output above.`);
}

function placeOf(location: Location | undefined): string {
  return location === undefined ? '' : `${location.file}:${location.line}`;
}

function shortened(line: string): string {
  return line.length > WIDTH ? `${line.slice(0, WIDTH / 2)} ... ${line.slice(-WIDTH / 2)}` : line;
}
