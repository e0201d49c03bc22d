import { counted, placeOf, someOf } from '@tsible/core/text';
import type { Review, ReviewItem } from '../state/review.js';
import { dim, paragraph, type Row, type Tone } from './row.js';
import { type Canvas, diffRows } from './texts.js';

const TONES: Readonly<Record<ReviewItem['tone'], Tone>> = {
  add: 'green',
  change: 'yellow',
  remove: 'red',
  unknown: 'magenta',
  error: 'red',
  quiet: 'dim',
};

const SECTION_COLUMNS = 14;
/** A narrower terminal has no room for a row's section and source. */
const WIDE = 76;

/** The verdict, in place of the run's progress. */
export function reviewHeader({ headline, totals, tone }: Review, { columns, rows }: Canvas): Row[] {
  const first = paragraph(headline, columns, TONES[tone]).map((row) => row.map((cell) => ({ ...cell, isBold: true })));
  return rows < 12 ? first.slice(0, 1) : [...first, ...paragraph(totals, columns)].slice(0, 4);
}

export function matching(items: readonly ReviewItem[], filter: string): ReviewItem[] {
  const words = filter.toLowerCase().split(' ').filter(Boolean);
  return items.filter(({ searched }) => words.every((word) => searched.includes(word)));
}

export function itemRow(item: ReviewItem, isSelected: boolean, { columns, cwd }: Canvas): Row {
  const { mark, tone, title, remark, hosts, label, tasks } = item;
  const position = tasks[0]?.position;
  const isWide = columns >= WIDE;
  const share = Math.floor(columns * 0.2);
  return [
    { text: isSelected ? ' › ' : '   ', tone: 'cyan', isBold: true },
    { ...dim(label), width: isWide ? SECTION_COLUMNS : 0 },
    { text: `${mark} `, tone: TONES[tone] },
    { text: `${title}  ${remark}`, isBold: isSelected, tone: tone === 'quiet' ? 'dim' : undefined, width: 'rest' },
    { text: ` ${hosts.length === 1 ? hosts[0] : counted(hosts.length, 'host')}`, width: 12, isCutInMiddle: true },
    { ...dim(position ? ` ${placeOf(position, cwd)}` : ''), width: isWide ? share : 0, isCutInMiddle: true },
  ];
}

export function itemTitle({ mark, tone, title }: ReviewItem): Row {
  return [{ text: `${mark} ${title}`, tone: TONES[tone], isBold: true }];
}

const laidOut = new WeakMap<ReviewItem, { readonly columns: number; readonly rows: Row[] }>();

/** All of an item. Its rows are kept, since a diff may be long and is drawn several times a second. */
export function itemRows(item: ReviewItem, canvas: Canvas): Row[] {
  const known = laidOut.get(item);
  const rows = known?.columns === canvas.columns ? known.rows : rowsOf(item, canvas);
  laidOut.set(item, { columns: canvas.columns, rows });
  return rows;
}

function rowsOf({ section, remark, details, diff, tasks, hosts, placeholder }: ReviewItem, canvas: Canvas): Row[] {
  const { columns, cwd } = canvas;
  const sources = tasks.map(({ name, position }) => (position ? `${placeOf(position, cwd)}  ${name}` : name));
  const [some, all] = [someOf(hosts), hosts.join(', ')];
  const legend = placeholder === undefined ? '' : `. ${placeholder} stands for each one's name`;
  return [
    ...paragraph(`${section}, on ${some}${legend}`, columns, 'dim'),
    ...[...new Set(sources)].flatMap((source) => paragraph(source, columns, 'dim')),
    ...[...(remark === details[0] ? [] : [remark]), ...details].flatMap((line) => paragraph(line, columns)),
    ...diffRows(diff, columns),
    ...(some === all ? [] : [[], ...paragraph(`All hosts: ${all}`, columns, 'dim')]),
  ];
}
