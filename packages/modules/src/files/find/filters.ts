import { posix } from 'node:path';
import {
  CHECKSUM_ALGORITHMS,
  type FileStat,
  globToRegExp,
  ModuleError,
  type ParamValues,
  param,
  regex,
  toText,
} from '@tsible/core/module';
import { parseMode } from '../../shared/mode.js';

export const findParams = {
  paths: param.list(param.path(), { required: true, aliases: ['name', 'path'] }),
  patterns: param.list(param.str(), { default: [], aliases: ['pattern'] }),
  excludes: param.list(param.str(), { default: [], aliases: ['exclude'], nullable: true }),
  use_regex: param.bool({ default: false }),
  file_type: param.choice(['any', 'directory', 'file', 'link'], { default: 'file' }),
  hidden: param.bool({ default: false }),
  recurse: param.bool({ default: false }),
  depth: param.int(),
  follow: param.bool({ default: false }),
  age: param.str(),
  age_stamp: param.choice(['atime', 'ctime', 'mtime'], { default: 'mtime' }),
  size: param.str(),
  mode: param.raw(),
  exact_mode: param.bool({ default: true }),
  contains: param.str(),
  read_whole_file: param.bool({ default: false }),
  encoding: param.str({ default: 'utf-8', nullable: true }),
  get_checksum: param.bool({ default: false }),
  checksum_algorithm: param.choice(CHECKSUM_ALGORITHMS, { default: 'sha1', aliases: ['checksum', 'checksum_algo'] }),
  limit: param.int(),
};

export type FindOptions = ParamValues<typeof findParams>;

const AGE_UNITS = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };
const SIZE_UNITS = { b: 1, k: 1024, m: 1024 ** 2, g: 1024 ** 3, t: 1024 ** 4 };

/** All tests but that of the content. `now` is the target's time. */
export function entryFilter(options: FindOptions): (path: string, stat: FileStat, now: number) => boolean {
  const { file_type: type, age_stamp: stamp } = options;
  const hasName = nameFilter(options);
  const hasAge = boundFilter('age', options.age, AGE_UNITS);
  const hasSize = boundFilter('size', options.size, SIZE_UNITS);
  const hasMode = modeFilter(options);
  return (path, stat, now) =>
    (type === 'any' || type === stat.kind) &&
    hasName(posix.basename(path)) &&
    hasAge(now - Math.floor(stat[stamp])) &&
    (stat.kind !== 'file' || hasSize(stat.size)) &&
    hasMode(stat.mode);
}

function nameFilter({ patterns, excludes, use_regex: isRegex, hidden }: FindOptions): (name: string) => boolean {
  const compile = (pattern: string): ((name: string) => boolean) => {
    const compiled = isRegex ? regex(pattern) : globToRegExp(pattern);
    return (name) => (compiled instanceof RegExp ? compiled.test(name) : compiled.match(name) !== undefined);
  };
  const [wanted, unwanted] = [patterns.map(compile), excludes.map(compile)];
  return (name) =>
    (hidden || !name.startsWith('.')) &&
    (wanted.length === 0 || wanted.some((fits) => fits(name))) &&
    !unwanted.some((fits) => fits(name));
}

/** At least the given amount; with a minus sign, at most. */
function boundFilter(
  option: string,
  given: string | undefined,
  units: Readonly<Record<string, number>>,
): (amount: number) => boolean {
  if (given === undefined) return () => true;
  const [, count, unit] = /^(-?\d+)([a-z]?)$/.exec(given.toLowerCase()) ?? [];
  const bound = Number(count) * (unit ? Number(units[unit]) : 1);
  if (Number.isNaN(bound)) {
    const hint = `Write a whole number, and then perhaps one of ${Object.keys(units).join(', ')}.`;
    throw new ModuleError('option-invalid', `failed to process ${option}`, { hint, result: { [option]: given } });
  }
  return (amount) => (bound < 0 ? amount <= -bound : amount >= bound);
}

function modeFilter({ mode, exact_mode: exact }: FindOptions): (bits: number) => boolean {
  if (mode !== undefined && mode !== null && typeof mode !== 'string') {
    throw new ModuleError('option-invalid', `The mode ${toText(mode)} is not text.`, {
      hint: "Quote it, as in '0644'.",
    });
  }
  const wanted = parseMode(mode)?.({ mode: 0, isDirectory: false, umask: 0 });
  return (bits) => wanted === undefined || (exact ? bits === wanted : (bits & wanted) !== 0);
}
