import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { documentText, loadSettings, mergeSliceResults, printRecap, Screen } from '@tsible/core';
import { reasonOf, TsibleError } from '@tsible/core/module';
import { withPublicErrors } from './boundary/errors.js';
import { checkOptions, SETTINGS_OPTIONS } from './boundary/options.js';
import { type Shapes, shape } from './boundary/shapes.js';
import { placeOf } from './session/session.js';
import type { SettingsOptions } from './types/options.js';
import type { Counts } from './types/results.js';

export interface MergeOptions extends SettingsOptions {
  /** The path of each slice's `json` report. */
  readonly files: readonly string[];
}

export interface MergedSlices {
  readonly ok: boolean;
  /** The most severe of the slices' exit codes: an error's code, then 99, 4, 2 and 0. */
  readonly exitCode: number;
  /** Each slice's exit code, in slice order. */
  readonly exitCodes: readonly number[];
  readonly hosts: Readonly<Record<string, Counts>>;
  /** The recap, as a run prints it. */
  readonly text: string;
  /** One document in the shape of the `json` report. */
  readonly json: string;
}

const MERGE_OPTIONS: Shapes<MergeOptions> = { ...SETTINGS_OPTIONS, files: shape.required(shape.list(shape.text)) };

/** Merges the results of a sliced run. It throws unless it is given each slice exactly once. */
export function mergeSlices(options: MergeOptions): MergedSlices {
  return withPublicErrors(() => {
    checkOptions(options, MERGE_OPTIONS);
    const place = placeOf(options);
    const { exitCode, exitCodes, hosts, document } = mergeSliceResults(
      options.files.map((path) => ({ path, text: readResult(place.cwd, path) })),
    );
    let text = '';
    const out = (part: string): void => {
      text += part;
    };
    const settings = loadSettings({ ...place, chosen: options.settings, warn: () => {} });
    const screen = new Screen({ out, err: out, hasColor: false, isTerminal: false, columns: 0 }, settings);
    printRecap(screen, { type: 'recap', hosts, customStats: new Map() }, false);
    return {
      ok: exitCode === 0,
      exitCode,
      exitCodes,
      hosts: Object.fromEntries(hosts),
      text,
      json: documentText(document),
    };
  });
}

/** Reads without the size limit of project files, which the result of thousands of hosts may exceed. */
function readResult(cwd: string, path: string): string {
  try {
    return new TextDecoder().decode(readFileSync(resolve(cwd, path)));
  } catch (cause) {
    throw new TsibleError('file-unreadable', `Could not read '${path}': ${reasonOf(cause)}.`, { cause });
  }
}
