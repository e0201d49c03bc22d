import { TsibleError } from '../errors/index.js';
import { Dict, toText, type Value } from '../values/index.js';

const VERSION = 1;

/** The metadata under `_tsible` in a slice's JSON result. */
export interface SliceMark {
  readonly index: number;
  readonly count: number;
  /** The file name of the first playbook. Absent if an error ended the run early. */
  readonly playbook: string | undefined;
  /** The options and content that all slices of a run share. Absent in marks that an earlier release wrote. */
  readonly run: Readonly<Record<string, string>> | undefined;
  /** The `StatCombination` of each run-wide statistic. */
  readonly combinations: Readonly<Record<string, string>>;
  readonly exitCode: number;
}

export function sliceMark({ index, count, playbook, run, combinations, exitCode }: SliceMark): Dict {
  return Dict.from({
    version: VERSION,
    slice: index,
    slices: count,
    playbook: playbook ?? null,
    run: run === undefined ? null : Dict.from(run),
    custom_stats: Dict.from(combinations),
    exit_code: exitCode,
  });
}

export function readSliceMark(mark: Value | undefined, path: string): SliceMark {
  const [version, index, count, playbook, run, combinations, exitCode] = [
    'version',
    'slice',
    'slices',
    'playbook',
    'run',
    'custom_stats',
    'exit_code',
  ].map((key) => (mark instanceof Dict ? mark.get(key) : undefined));
  if (typeof version === 'number' && version > VERSION)
    throw new TsibleError('slice-newer', `'${path}' was written by a newer tsible, in format ${version}.`);
  if (typeof index !== 'number' || typeof count !== 'number' || typeof exitCode !== 'number')
    throw notASlice(path, 'It does not say which slice it is.');
  return {
    index,
    count,
    playbook: playbook ? toText(playbook) : undefined,
    run: run instanceof Dict ? textsOf(run) : undefined,
    combinations: combinations instanceof Dict ? textsOf(combinations) : {},
    exitCode,
  };
}

function textsOf(dict: Dict): Record<string, string> {
  return Object.fromEntries(Array.from(dict, (entry) => entry.map(toText)));
}

export function notASlice(path: string, reason: string): TsibleError {
  return new TsibleError('slice-unreadable', `'${path}' is not the result of a slice. ${reason}`, {
    hint: 'That is what --slice I/N --output json prints, once its run has ended.',
  });
}
