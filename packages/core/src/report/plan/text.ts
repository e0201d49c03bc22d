import { counted, someOf } from '../../text/index.js';
import type { PlanData } from './data.js';
import type { Entry, PlanTone } from './entry.js';
import { headlineOf, totalsOf } from './headlines.js';
import { oneLine, sourceOf } from './lines.js';
import { type GroupOutline, outlinesOf, VERDICT_TONES } from './outline.js';

export interface PlanTextOptions {
  readonly cwd: string;
  readonly hasColor: boolean;
}

type Style = PlanTone | 'bold' | 'hunk';
type Paint = (text: string, ...styles: Style[]) => string;

const CODES: Readonly<Record<Style, number>> = {
  bold: 1,
  quiet: 2,
  remove: 31,
  error: 31,
  add: 32,
  change: 33,
  unknown: 35,
  hunk: 36,
};
const DIFF_STYLES: Readonly<Record<string, Style[]>> = { '+': ['add'], '-': ['remove'], '@': ['hunk'] };

/** A plan for a terminal or a log. Control characters are escaped in both. */
export function planText(plan: PlanData, { cwd, hasColor }: PlanTextOptions): string {
  const paint: Paint = (text, ...styles) =>
    hasColor && styles.length > 0
      ? `\x1b[${styles.map((style) => CODES[style]).join(';')}m${oneLine(text)}\x1b[0m`
      : oneLine(text);
  const groups = Array.from(outlinesOf(plan, cwd), (group, index) =>
    groupLines(group, plan.groups.length > 1 ? `Group ${index + 1}, ` : '', paint, cwd).join('\n'),
  );
  return `${[paint(headlineOf(plan), 'bold', VERDICT_TONES[plan.verdict]), ...groups, paint(totalsOf(plan), 'bold')].join('\n\n')}\n`;
}

function groupLines(
  { hosts, tone, gist, lead, sections }: GroupOutline,
  number: string,
  paint: Paint,
  cwd: string,
): string[] {
  return [
    `${paint(`── ${number}${counted(hosts.length, 'host')}: ${someOf(hosts)}`, 'bold')} ${paint(`(${gist})`, tone)}`,
    ...lead.map((sentence) => `  ${paint(sentence)}`),
    ...sections.flatMap(({ title, isFinding, entries }) => [
      `  ${paint(title, isFinding ? 'bold' : 'quiet')}`,
      ...entries.flatMap((one) => entryLines(one, paint, cwd)),
    ]),
  ];
}

/** A diff has a gutter, so that no line of a file can pass for a line of the report. */
function entryLines(one: Entry, paint: Paint, cwd: string): string[] {
  const { mark, tone, title, remark, details, diff } = one;
  const source = sourceOf(one, cwd);
  const head = [
    paint(`${mark} ${title}`, tone),
    remark && (tone === 'quiet' ? paint(remark, tone) : paint(remark)),
    source && paint(source, 'quiet'),
  ];
  return [
    `    ${head.filter((part) => part !== '').join('  ')}`,
    ...details.map((line) => `        ${paint(line)}`),
    ...diff.map((line) => `      ${paint('│', 'quiet')} ${paint(line, ...(DIFF_STYLES[line.charAt(0)] ?? []))}`),
  ];
}
