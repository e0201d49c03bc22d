import { type FileStat, Float, ModuleError, type Plain } from '@tsible/core/module';
import type { AttributePlan } from '../../shared/attributes.js';
import type { FileOptions } from './params.js';

/** `now`, or a time on the target's clock as `YYYY-MM-DD hh:mm:ss`. Absent to leave the time alone. */
export type WantedTimes = Readonly<Record<'atime' | 'mtime', string | undefined>>;

const FIELDS: Readonly<Record<string, string>> = {
  Y: '(?<Y>\\d{4})',
  y: '(?<y>\\d\\d)',
  m: '(?<m>1[0-2]|0?[1-9])',
  b: '(?<b>[a-z]{3})',
  B: '(?<b>[a-z]{3})[a-z]*',
  d: '(?<d>3[01]|[12]\\d|0?[1-9])',
  H: '(?<H>2[0-3]|[01]?\\d)',
  M: '(?<M>[0-5]?\\d)',
  S: '(?<S>[0-5]?\\d)',
  // The remaining directives are parsed and ignored, as in Ansible.
  f: '\\d{1,6}',
  a: '[a-z]{3}',
  A: '[a-z]+',
  z: '(?:Z|[-+]\\d\\d:?\\d\\d)',
  Z: '[a-z]+',
  '%': '%',
};
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];

export function wantedTimes(options: FileOptions): WantedTimes {
  const read = (given: string | undefined, format: string): string | undefined => {
    const text = given ?? (options.state === 'touch' ? 'now' : 'preserve');
    if (text === 'preserve') return undefined;
    return text === 'now' ? text : parseTime(text, format);
  };
  return {
    atime: read(options.access_time, options.access_time_format),
    mtime: read(options.modification_time, options.modification_time_format),
  };
}

function parseTime(text: string, format: string): string {
  const pattern = format.replace(/%(.)|\s+|[^\w]/g, (found, letter?: string) => {
    if (letter === undefined) return found.trim() === '' ? '\\s+' : `\\${found}`;
    const field = FIELDS[letter];
    if (field === undefined)
      throw new ModuleError('option-unimplemented', `%${letter} in a time format is not implemented.`);
    return field;
  });
  const match = new RegExp(`^${pattern}$`, 'i').exec(text);
  if (match === null) {
    throw new ModuleError('time-invalid', `The time '${text}' does not match the format '${format}'.`, {
      hint: 'Quote the time, so that YAML does not read it as a number.',
    });
  }
  const { y, b, ...fields } = match.groups ?? {};
  const { Y = y ? Number(y) + (Number(y) < 69 ? 2000 : 1900) : 1900, d = 1, H = 0, M = 0, S = 0 } = fields;
  const month = fields.m ?? (b ? MONTHS.indexOf(b.toLowerCase()) + 1 : 1);
  const two = (field: string | number): string => String(field).padStart(2, '0');
  return `${Y}-${two(month)}-${two(d)} ${two(H)}:${two(M)}:${two(S)}`;
}

/** Adds the times to a plan. `current` is absent for a path that is about to be made. */
export function planTimes(
  plan: AttributePlan,
  wanted: WantedTimes,
  epochs: ReadonlyMap<string, number>,
  current: Pick<FileStat, 'atime' | 'mtime'> | undefined,
): AttributePlan {
  const now = Date.now() / 1000;
  const times: { atime?: number | 'now'; mtime?: number | 'now' } = {};
  const [before, after]: [Record<string, Plain>, Record<string, Plain>] = [{ ...plan.before }, { ...plan.after }];
  for (const key of ['atime', 'mtime'] as const) {
    const time = wanted[key] === 'now' ? 'now' : epochs.get(wanted[key] ?? '');
    if (time === undefined || time === current?.[key]) continue;
    times[key] = time;
    [before[key], after[key]] = [new Float(current?.[key] ?? now), new Float(time === 'now' ? now : time)];
  }
  const changed = Object.keys(after).length > 0;
  return { ...plan, changed, before, after, change: { ...plan.change, ...times }, all: { ...plan.all, ...times } };
}
