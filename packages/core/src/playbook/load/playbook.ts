import { dirname, resolve } from 'node:path';
import { parseKeyValues, withoutBuiltin } from '../../ansible-syntax/index.js';
import { ParseError, Position, placed } from '../../errors/index.js';
import { firstExisting, isFile, positionOf, positionOfKey } from '../../files/index.js';
import { Dict, type Raw, toText } from '../../values/index.js';
import { collectionOf } from '../collections.js';
import { KEYWORDS_AT } from '../keywords.js';
import type { Play, Playbook, PlayHead } from '../model.js';
import { enteredAt, extendContext, ROOT_CONTEXT } from './context.js';
import type { LoadEnvironment } from './environment.js';
import { checkKeywords, invalid, kindOf, varsAt } from './fields.js';
import { loadPlay, type PlayPlace } from './play.js';
import { recover } from './recover.js';

/** A playbook by its path, or by its full name in a collection, with all that it imports. */
export async function loadPlaybook(name: string, env: LoadEnvironment): Promise<Playbook> {
  const place = { directory: env.cwd, context: ROOT_CONTEXT, importVars: [] };
  const { loaded: plays, changedFiles } = await env.loader.loadWatched(() => loadFile(name, place, env));
  return { path: name, plays, changedFiles };
}

/** Plays that have no file, such as that of an ad hoc command. */
export async function loadPlays(entries: Raw[], directory: string, env: LoadEnvironment): Promise<Play[]> {
  await env.addPluginOwner(directory, 'playbook');
  return loadEntries(entries, { directory, context: ROOT_CONTEXT, importVars: [] }, env);
}

async function loadFile(name: string, from: PlayPlace, env: LoadEnvironment): Promise<Play[]> {
  const path = env.collections.playbook(name)?.path ?? firstExisting([resolve(from.directory, name)], name, isFile);
  const { files } = from.context;
  if (files.includes(path))
    throw new ParseError(
      'import-cycle',
      `These playbooks import each other without end: ${[...files, path].join(' -> ')}`,
    );
  const entries = env.loader.load(path);
  if (!Array.isArray(entries) || entries.length === 0) {
    const found = Array.isArray(entries) ? 'empty' : kindOf(entries);
    throw new ParseError('playbook-invalid', `A playbook must be a list of plays, but this one is ${found}.`, {
      position: new Position(env.loader.source(path), entries instanceof Dict ? (positionOf(entries)?.offset ?? 0) : 0),
      hint: "Start each play with '- hosts:'.",
    });
  }
  await env.addPluginOwner(dirname(path), 'playbook');
  const collection = collectionOf(path);
  const context = {
    ...from.context,
    files: [...files, path],
    collections: collection === undefined ? [] : [collection],
  };
  return loadEntries(entries, { ...from, directory: dirname(path), context }, env);
}

async function loadEntries(entries: Raw[], place: PlayPlace, env: LoadEnvironment): Promise<Play[]> {
  const plays: Play[] = [];
  for (const [index, data] of entries.entries()) {
    if (!(data instanceof Dict)) throw invalid(entries, index, `A play must be a mapping, not ${kindOf(data)}.`);
    try {
      const key = data
        .keys()
        .map(toText)
        .find((candidate) => ['import_playbook', 'include'].includes(withoutBuiltin(candidate)));
      plays.push(
        ...(key === undefined ? [await loadPlay(data, place, env)] : await importPlaybook(data, key, place, env)),
      );
    } catch (error) {
      recover(placed(error, positionOf(entries, index)), env);
    }
  }
  return plays;
}

async function importPlaybook(data: Dict<Raw>, key: string, place: PlayPlace, env: LoadEnvironment): Promise<Play[]> {
  // Ansible accepts every keyword that plays and tasks share here, and passes on only `vars`, `tags` and `when`.
  const ignored = [...KEYWORDS_AT.play].filter(
    (name) => KEYWORDS_AT.task.has(name) && !KEYWORDS_AT.import_playbook.has(name),
  );
  checkKeywords(data, 'import_playbook', [key, ...ignored]);
  for (const name of ignored.filter((candidate) => data.has(candidate))) {
    env.warn(`'${name}' has no effect on import_playbook; set it on the imported plays.`, positionOfKey(data, name));
  }
  if (withoutBuiltin(key) === 'include')
    env.deprecated("'include' was removed in Ansible 2.16; use import_playbook.", positionOfKey(data, key));
  const vars = [varsAt(data, env.deprecated), ...place.importVars];
  const play: PlayHead = {
    keywords: new Dict(),
    directory: place.directory,
    vars,
    varsFiles: [],
    roles: [],
    handlers: [],
  };
  const passed = new Dict<Raw>(['when', 'tags'].map((name) => [name, data.get(name) ?? null]));
  const context = await extendContext(enteredAt(place.context, positionOf(data)), passed, { env, play }, 'none');
  const { pairs, rest } = parseKeyValues(toText(await env.renderStatic(data.get(key) ?? '', play, context)));
  if (rest.trim() === '') throw invalid(data, key, `'${key}' needs the name of a playbook.`);
  if (pairs.size > 0)
    env.deprecated("Variables after the name of a playbook belong under 'vars'.", positionOf(data, key));
  return loadFile(rest.trim(), { ...place, context, importVars: [new Dict<Raw>(pairs), ...vars] }, env);
}
