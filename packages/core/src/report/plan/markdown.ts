import { counted, someOf } from '../../text/index.js';
import type { PlanData } from './data.js';
import type { Entry } from './entry.js';
import { gistOf, headlineOf, totalsOf } from './headlines.js';
import { oneLine, sourceOf } from './lines.js';
import { type GroupOutline, outlinesOf } from './outline.js';

/** GitHub refuses a comment of more than 65,536 characters. The rest is left for what a job adds. */
const MOST_BYTES = 60_000;
const MOST_GROUPS = 25;
const LONGEST_NAMES = 200;

interface Limits {
  readonly diffLines: number;
  readonly columns: number;
}

/** These are tried in turn. Under the last, each group is also cut to its share of the room. */
const LIMITS: readonly Limits[] = [
  { diffLines: Number.POSITIVE_INFINITY, columns: Number.POSITIVE_INFINITY },
  { diffLines: 200, columns: 500 },
  { diffLines: 20, columns: 200 },
];
const TIGHTEST: Limits = { diffLines: 0, columns: 200 };

const CUT = '> **Cut to fit in a comment.** `--output text` and `--output json` have the whole plan.';

/**
 * A plan as a pull request's comment. All text that is not our own is inside a code span or a fenced block, where it
 * cannot become HTML, a link or a mention.
 */
export function planMarkdown(plan: PlanData, cwd: string): string {
  const outlines: GroupOutline[] = [];
  for (const outline of outlinesOf(plan, cwd)) if (outlines.push(outline) === MOST_GROUPS) break;
  const page = (isCut: boolean, bodies: readonly (readonly string[])[]): string => {
    const details = outlines.flatMap((group, at) =>
      group.sections.length === 0 ? [] : folded(group, at, bodies[at] ?? []),
    );
    const notice = isCut || plan.groups.length > MOST_GROUPS ? [CUT] : [];
    return `${[`### ${headlineOf(plan)}`, ...overviewOf(plan), ...notice, ...details, `**${totalsOf(plan)}**`].join('\n\n')}\n`;
  };
  for (const limits of LIMITS) {
    const text = page(
      limits !== LIMITS[0],
      outlines.map((group) => bodyOf(group, limits, cwd)),
    );
    if (Buffer.byteLength(text) <= MOST_BYTES) return text;
  }
  // A line of backticks makes both fences as long as itself.
  const room = MOST_BYTES - Buffer.byteLength(page(true, [])) - outlines.length * 3 * TIGHTEST.columns;
  const bodies = outlines.map((group) => bodyOf(group, TIGHTEST, cwd));
  const share = shareOf(
    room,
    bodies.map((lines) => Buffer.byteLength(lines.join('\n')) + 1),
  );
  return page(
    true,
    bodies.map((lines) => within(share, lines)),
  );
}

/** The most that each may take of the room, if what the small ones leave goes to the large ones. */
function shareOf(room: number, sizes: readonly number[]): number {
  let left = room;
  for (const [at, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = left / (sizes.length - at);
    if (size > share) return share;
    left -= size;
  }
  return room;
}

function overviewOf({ groups, isInterrupted }: PlanData): string[] {
  const items = groups.slice(0, MOST_GROUPS).map((group, at) => {
    const names = codeSpan(shortened(oneLine(someOf(group.hosts)), LONGEST_NAMES).replaceAll('`', '\\x60'));
    return `${at + 1}. **${counted(group.hosts.length, 'host')}**, ${gistOf(group, isInterrupted)}: ${names}`;
  });
  const rest = groups.slice(MOST_GROUPS);
  const hosts = rest.reduce((sum, group) => sum + group.hosts.length, 0);
  return [
    ...(items.length === 0 ? [] : [items.join('\n')]),
    ...(rest.length === 0 ? [] : [`Not shown: ${counted(rest.length, 'more group')}, with ${counted(hosts, 'host')}.`]),
  ];
}

function folded({ hosts, gist }: GroupOutline, at: number, lines: readonly string[]): string {
  const body = lines.join('\n');
  let longest = 2;
  for (const [run] of body.matchAll(/`+/g)) longest = Math.max(longest, run.length);
  const fence = '`'.repeat(longest + 1);
  const summary = `Group ${at + 1}, ${counted(hosts.length, 'host')}: ${gist}`;
  return `<details><summary>${summary}</summary>\n\n${fence}diff\n${body}\n${fence}\n\n</details>`;
}

function bodyOf({ lead, sections }: GroupOutline, limits: Limits, cwd: string): string[] {
  const lines = sections.flatMap(({ title, entries }, at) => [
    ...(at === 0 && lead.length === 0 ? [] : ['']),
    `# ${title}`,
    ...entries.flatMap((one) => entryLines(one, limits, cwd)),
  ]);
  return [...lead.map((sentence) => `# ${sentence}`), ...lines].map((line) => shortened(oneLine(line), limits.columns));
}

/** A diff's signs stay in the first column, where they are highlighted. */
function entryLines(one: Entry, { diffLines }: Limits, cwd: string): string[] {
  const { mark, title, remark, details, diff } = one;
  const rest = diff.length - diffLines;
  return [
    [`${mark === '~' ? '!' : mark} ${title}`, remark, sourceOf(one, cwd)].filter((part) => part !== '').join('  '),
    ...details.map((line) => `    ${line}`),
    ...diff
      .slice(0, diffLines)
      .map((line) => (/^[-+ ]/.test(line) ? `${line[0]}   │ ${line.slice(1)}` : `    │ ${line}`)),
    ...(rest > 0 ? [`    Cut: ${counted(rest, 'line')} of the diff.`] : []),
  ];
}

function within(bytes: number, lines: readonly string[]): readonly string[] {
  let used = 0;
  const end = lines.findIndex((line) => {
    used += Buffer.byteLength(line) + 1;
    return used > bytes;
  });
  return end === -1 ? lines : [...lines.slice(0, end), `# Cut: ${counted(lines.length - end, 'more line')}.`];
}

function shortened(line: string, columns: number): string {
  return line.length <= columns ? line : `${line.slice(0, columns).replace(/\p{Cs}$/u, '')}…`;
}

/** The text must hold no backtick and no line break. */
function codeSpan(text: string): string {
  return `\`${text}\``;
}
