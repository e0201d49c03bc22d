import { TsibleError } from '../errors/index.js';
import { addStat, type HostCounts } from '../events/index.js';
import { someOf } from '../text/index.js';
import { compareText, Dict, equals, parseJson, toText, type Value } from '../values/index.js';
import { notASlice, readSliceMark, type SliceMark } from './slice-mark.js';

interface SliceResult extends SliceMark {
  readonly path: string;
  readonly document: Dict;
}

export interface Merged {
  readonly exitCode: number;
  /** In the order of the slices. */
  readonly exitCodes: readonly number[];
  readonly hosts: ReadonlyMap<string, HostCounts>;
  /** In the shape of one run's `--output json`. */
  readonly document: Dict;
}

/** From the least severe. Any other code is an error that ended a run, and takes priority over these. */
const EXIT_CODES = [0, 2, 4, 99];

/** Merges the JSON results of all slices of one run. It throws if a slice is missing, repeated or from another run. */
export function mergeSliceResults(files: readonly { readonly path: string; readonly text: string }[]): Merged {
  const slices = files.map(readSlice).sort((a, b) => a.index - b.index);
  checkWhole(slices);
  const documents = slices.map(({ document }) => document);
  const stats = new Dict<Dict>();
  for (const [host, own] of documents.flatMap((document) => [...dictAt(document, 'stats')])) {
    // A host that several slices added with `add_host` appears in each, so its counts are summed.
    const sums = stats.get(host) ?? new Dict();
    for (const [name, count] of own instanceof Dict ? own : [])
      sums.set(name, Number(sums.get(name) ?? 0) + Number(count));
    stats.set(host, sums);
  }
  const joined = (key: string): Dict => new Dict(documents.flatMap((document) => [...dictAt(document, key)]));
  const rank = (code: number): number => (EXIT_CODES.includes(code) ? EXIT_CODES.indexOf(code) : EXIT_CODES.length);
  const hosts = Array.from(stats, ([host, sums]) => [toText(host), countsOf(sums)] as const);
  const exitCodes = slices.map(({ exitCode }) => exitCode);
  return {
    exitCodes,
    exitCode: exitCodes.reduce((worst, code) => (rank(code) > rank(worst) ? code : worst)),
    hosts: new Map(hosts.sort(([a], [b]) => compareText(a, b))),
    document: Dict.from({
      plays: documents
        .map((document) => listAt(document, 'plays'))
        .reduce((all, own) => joinSections(all, own, 'play')),
      stats,
      custom_stats: joined('custom_stats'),
      global_custom_stats: mergedRunStats(slices),
    }),
  };
}

/** Values that can be neither summed nor treated as one become a list, since choosing one of them could be wrong. */
function mergedRunStats(slices: readonly SliceResult[]): Dict {
  const statsOf = ({ document }: SliceResult): Dict => dictAt(document, 'global_custom_stats');
  const merged = (name: Value): Value => {
    const owners = slices.filter((slice) => statsOf(slice).has(name));
    const values = owners.map((slice) => statsOf(slice).get(name) ?? null);
    const areAll = (kind: string): boolean => owners.every(({ combinations }) => combinations[toText(name)] === kind);
    const [first = null] = values;
    if (areAll('sum')) return values.reduce(addStat);
    return values.length === 1 || (areAll('same') && values.every((value) => equals(value, first))) ? first : values;
  };
  return new Dict(slices.flatMap((slice) => statsOf(slice).keys()).map((name) => [name, merged(name)]));
}

function readSlice({ path, text }: { readonly path: string; readonly text: string }): SliceResult {
  let document: Value;
  try {
    document = parseJson(text);
  } catch (error) {
    if (!(error instanceof TsibleError)) throw error;
    throw notASlice(path, text.trim() === '' ? 'It is empty.' : `It is not JSON: ${error.message}`);
  }
  if (!(document instanceof Dict)) throw notASlice(path, 'It is not a JSON object.');
  return { ...readSliceMark(document.get('_tsible'), path), path, document };
}

function checkWhole(slices: readonly SliceResult[]): void {
  const refuse = (message: string): TsibleError => new TsibleError('slices-mismatch', message);
  const first = slices.find(({ playbook }) => playbook !== undefined) ?? slices[0];
  if (first === undefined) throw refuse('There are no results to merge.');
  const runOf = ({ path, count, playbook = first.playbook }: SliceResult): string =>
    `'${path}' is one of ${count} slices${playbook === undefined ? '' : ` of ${playbook}`}`;
  for (const [at, slice] of slices.entries()) {
    if (slice.count !== first.count || (slice.playbook ?? first.playbook) !== first.playbook)
      throw refuse(`The results are not of one run: ${runOf(first)}, and ${runOf(slice)}.`);
    if (slice.playbook !== undefined) checkSameRun(first, slice);
    const before = slices[at - 1];
    if (before?.index === slice.index)
      throw refuse(`'${before.path}' and '${slice.path}' are both slice ${slice.index}.`);
  }
  if (slices.length === first.count) return;
  const present = new Set(slices.map(({ index }) => index));
  const missing = Array.from({ length: Math.min(first.count, 100_000) }, (_, at) => at + 1).filter(
    (index) => !present.has(index),
  );
  throw refuse(`Of ${first.count} slices, there is no result for ${someOf(missing.map(String))}.`);
}

function checkSameRun(one: SliceResult, other: SliceResult): void {
  const name = Object.keys({ ...one.run, ...other.run }).find((key) => one.run?.[key] !== other.run?.[key]);
  if (name === undefined) return;
  const [first, second] = [one, other].map(({ run }) =>
    run?.[name] === undefined ? 'not recorded' : `'${run[name]}'`,
  );
  throw new TsibleError(
    'slices-mismatch',
    `The results are not of one run: the ${name} is ${first} in '${one.path}', and ${second} in '${other.path}'.`,
  );
}

/**
 * Plays or tasks match if they have the same position, name and occurrence number. An unmatched one is inserted after
 * its predecessor.
 */
function joinSections(all: readonly Dict[], own: readonly Dict[], kind: 'play' | 'task'): Dict[] {
  const known = new Map(keyed(all, kind));
  const added = new Map<Dict | undefined, Dict[]>();
  let last: Dict | undefined;
  for (const [key, section] of keyed(own, kind)) {
    const twin = known.get(key);
    if (twin === undefined) added.set(last, [...(added.get(last) ?? []), section]);
    else joinInto(twin, section, kind);
    last = twin ?? last;
  }
  return [...(added.get(undefined) ?? []), ...all.flatMap((section) => [section, ...(added.get(section) ?? [])])];
}

function joinInto(twin: Dict, section: Dict, kind: 'play' | 'task'): void {
  if (kind === 'play') twin.set('tasks', joinSections(listAt(twin, 'tasks'), listAt(section, 'tasks'), 'task'));
  else for (const [host, result] of dictAt(section, 'hosts')) dictAt(twin, 'hosts').set(host, result);
  const [kept, other] = [twin, section].map((each) => dictAt(dictAt(each, kind), 'duration'));
  const times = (key: string): string[] =>
    [kept, other]
      .flatMap((each) => each?.get(key) ?? [])
      .map(toText)
      .sort();
  for (const [key, time] of [
    ['start', times('start')[0]],
    ['end', times('end').at(-1)],
  ] as const)
    if (time !== undefined) kept?.set(key, time);
}

function keyed(sections: readonly Dict[], kind: 'play' | 'task'): [string, Dict][] {
  const seen = new Map<string, number>();
  return sections.map((section) => {
    const head = dictAt(section, kind);
    const place = `${toText(head.get('path') ?? '')} ${toText(head.get('name') ?? '')}`;
    seen.set(place, (seen.get(place) ?? 0) + 1);
    return [`${seen.get(place)} ${place}`, section];
  });
}

function countsOf(sums: Dict): HostCounts {
  const of = (name: string): number => Number(sums.get(name) ?? 0);
  return {
    ok: of('ok'),
    changed: of('changed'),
    unreachable: of('unreachable'),
    failed: of('failures'),
    skipped: of('skipped'),
    rescued: of('rescued'),
    ignored: of('ignored'),
  };
}

function dictAt(dict: Dict, key: string): Dict {
  const value = dict.get(key);
  return value instanceof Dict ? value : new Dict();
}

function listAt(dict: Dict, key: string): Dict[] {
  const value = dict.get(key);
  return Array.isArray(value) ? value.filter((item) => item instanceof Dict) : [];
}
