import { posix } from 'node:path';
import { TsibleError } from '../../errors/index.js';
import { type Identity, pathsIn } from '../../host/index.js';
import { paramName } from '../../module/index.js';
import { Dict, OMIT, type Raw, toText, Unknown, type Value } from '../../values/index.js';
import type { Item } from '../task/job.js';
import type { Trial } from './trial.js';
import { moduleOfTrial } from './trial.js';

/** A task's arguments, as far as they can be rendered. */
export interface KnownArguments {
  /** An argument that cannot be rendered is an `Unknown`. */
  readonly values: Dict<Value | Unknown>;
  /** False if even the names of some are not known. */
  readonly isComplete: boolean;
  /** The options that are paths on the host, by their declared names, as absolute paths. */
  readonly paths: ReadonlyMap<string, string>;
}

const USUAL_PATH_OPTIONS = ['dest', 'path', 'creates', 'removes', 'chdir'];

export async function knownArguments(trial: Trial, item: Item): Promise<KnownArguments> {
  const rendered = await renderEach(trial, item);
  return { ...rendered, paths: await pathsOf(trial, item, rendered.values) };
}

/** Renders each argument by itself, for a task that could not render them all. */
async function renderEach(
  { call, reader, task }: Trial,
  { evaluator, job }: Item,
): Promise<Omit<KnownArguments, 'paths'>> {
  if (call !== undefined) return { values: call.args, isComplete: true };
  async function render(raw: Raw): Promise<Value | Unknown> {
    try {
      const { value = null, unknown } = await reader.evaluate(() => evaluator.render(raw));
      return unknown === undefined ? value : new Unknown(unknown);
    } catch (error) {
      if (!(error instanceof TsibleError)) throw error;
      return new Unknown({ waitsOn: task, reason: 'The arguments of that task are not known.' });
    }
  }
  const values = new Dict<Value | Unknown>();
  let isComplete = true;
  for (const layer of job.leaf.args) {
    const written = layer instanceof Dict ? layer : await render(layer);
    isComplete &&= !(written instanceof Unknown);
    for (const [name, raw] of written instanceof Dict ? written : []) {
      const value = await render(raw);
      if (toText(name).includes('{')) isComplete = false;
      else if (value !== OMIT) values.set(name, value);
    }
  }
  return { values, isComplete };
}

async function pathsOf(trial: Trial, item: Item, values: KnownArguments['values']): Promise<Map<string, string>> {
  const module = moduleOfTrial(trial, item);
  const given = new Map<string, string>();
  for (const [key, value] of values) {
    const name = (module && paramName(module, toText(key))) ?? toText(key);
    const isPath = USUAL_PATH_OPTIONS.includes(name) || module?.params[name]?.type === 'path';
    if (isPath && typeof value === 'string' && value !== '') given.set(name, value);
  }
  const identity = [...given.values()].every((path) => path.startsWith('/'))
    ? undefined
    : await identityOf(trial, item);
  const absolute = (path: string, from = identity?.cwd): string | undefined => {
    const expanded = path.replace(/^~(?=\/|$)/, identity?.env.HOME ?? '~').replace(/[^/]*[*?].*/s, '');
    return expanded.startsWith('/') || from !== undefined ? posix.resolve(from ?? '/', expanded) : undefined;
  };
  const folder = absolute(given.get('chdir') ?? '.');
  return new Map(
    [...given].flatMap(([name, path]) => {
      const found = absolute(path, name === 'chdir' ? undefined : folder);
      return found === undefined ? [] : [[name, found]];
    }),
  );
}

async function identityOf({ call }: Trial, { job }: Item): Promise<Identity | undefined> {
  try {
    return await call?.hostFor(job.runtime.signal).identity();
  } catch (error) {
    if (error instanceof TsibleError) return undefined;
    throw error;
  }
}

/** The paths that the arguments name, whole or within their text. */
export function mentionedPaths({ values, paths }: KnownArguments): string[] {
  return [...new Set([...paths.values(), ...pathsIn(textOf(values))])];
}

/** All the text in the arguments that is known, for a search for paths and names. */
export function textOf(value: Value | Unknown | Dict<Value | Unknown>): string {
  if (value instanceof Unknown) return '';
  const parts = value instanceof Dict ? value.values() : Array.isArray(value) ? value : undefined;
  return parts === undefined ? toText(value as Value) : parts.map(textOf).join(' ');
}
