import { dirname, resolve } from 'node:path';
import { didYouMean, ParseError, type Position, placed } from '../errors/index.js';
import { positionOf, positionOfKey } from '../files/index.js';
import { Dict, Float, type Raw, toText } from '../values/index.js';
import { at, type Context, textAt } from './context.js';
import { conditionsOf } from './versions.js';

interface Requirement {
  readonly source: string;
  readonly position?: Position | undefined;
}

export interface RoleRequirement extends Requirement {
  /** The name of the directory that the role is installed in. */
  readonly name: string;
  readonly type: 'galaxy' | 'git' | 'url' | 'file';
  readonly version: string | undefined;
}

export interface CollectionRequirement extends Requirement {
  readonly type: 'galaxy' | 'git' | 'url' | 'file';
  /** A range; for git, a branch, tag or commit. */
  readonly version: string | undefined;
  readonly server?: string | undefined;
}

export interface Requirements {
  readonly roles: RoleRequirement[];
  readonly collections: CollectionRequirement[];
}

export const COLLECTION_NAME = /^[a-zA-Z_]\w*\.[a-zA-Z_]\w*$/;
const COLLECTION_TYPES = {
  galaxy: 'galaxy',
  git: 'git',
  url: 'url',
  file: 'file',
  dir: 'file',
  subdirs: 'file',
} as const;

/** A list of roles, or a mapping with `roles` and `collections`. */
export function readRequirements(path: string, context: Context, including: readonly string[] = []): Requirements {
  if (including.includes(path)) throw invalid(`'${path}' includes itself.`, undefined);
  const content = context.loader.load(path);
  if (!(content instanceof Dict) && !Array.isArray(content))
    throw invalid(`'${path}' must be a list of roles, or a mapping with 'roles' and 'collections'.`, undefined);
  const file = content instanceof Dict ? content : Dict.of<Raw>(['roles', content]);
  checkKeys(file, ['roles', 'collections']);
  const roles = eachAt(file, 'roles', (entry, position) => {
    const included = textAt(entry, 'include');
    if (included !== undefined)
      return readRequirements(resolve(dirname(path), included), context, [...including, path]).roles;
    if (entry instanceof Dict) checkKeys(entry, ['name', 'role', 'src', 'scm', 'version']);
    return [{ ...roleRequirement(entry), position }];
  });
  const collections = eachAt(file, 'collections', (entry, position) => [{ ...collectionRequirement(entry), position }]);
  return { roles, collections };
}

/** Text is `SOURCE[,VERSION[,NAME]]`. */
export function roleRequirement(entry: Raw): RoleRequirement {
  const written =
    entry instanceof Dict ? (textAt(entry, 'src') ?? textAt(entry, 'role') ?? textAt(entry, 'name')) : textAt(entry);
  if (written === undefined) throw invalid("A role needs a 'name' or a 'src'.", undefined);
  const [first = '', inlineVersion, inlineName] = written.split(',').map((part) => part.trim() || undefined);
  const [, prefix, source = ''] = /^(?:(git|hg)\+)?(.*)$/s.exec(first) ?? [];
  const scm =
    textAt(entry, 'scm') ??
    prefix ??
    (/^git@|^(?:ssh|git):|\.git\/?$|^https:\/\/github\.com\/[^/]+\/[^/]+$/.test(source) ? 'git' : undefined);
  if (scm !== undefined && scm !== 'git')
    throw invalid(`The scm '${scm}' is not implemented.`, undefined, 'tsible has git.');
  const ownName = at(entry, 'src') === undefined ? undefined : (textAt(entry, 'name') ?? textAt(entry, 'role'));
  const name =
    ownName ?? inlineName ?? source.replace(/\?.*|\/+$/, '').replace(/^.*[/:]|\.(?:git|tar\.gz|tgz|tar)$/g, '');
  if (!/^[^./][^/]*$/.test(name)) throw invalid(`'${name}' cannot be the name of a role's folder.`, undefined);
  return { name, source, type: scm ?? typeOf(source), version: versionAt(entry) ?? inlineVersion };
}

/** Text is `NAME[:RANGE]`, `git+ADDRESS[#FOLDER][,COMMIT]`, an address or a path. */
export function collectionRequirement(entry: Raw): CollectionRequirement {
  if (entry instanceof Dict) checkKeys(entry, ['name', 'version', 'source', 'type']);
  const [name, given] = entry instanceof Dict ? [textAt(entry, 'name'), textAt(entry, 'source')] : [textAt(entry)];
  const declared = declaredType(entry);
  const written = (declared ?? 'galaxy') === 'galaxy' ? (name ?? given) : (given ?? name);
  if (written === undefined) throw invalid("A collection needs a 'name' or a 'source'.", undefined);
  const [, fullName, inline] = /^(\w+\.\w+)\s*(?::?\s*([<>=!*].*)|:(.*))?$/.exec(written)?.filter(Boolean) ?? [];
  const type =
    declared ??
    (fullName !== undefined && !written.endsWith('.tgz')
      ? 'galaxy'
      : /^git[+@]/.test(written)
        ? 'git'
        : typeOf(written));
  if (type === 'git') {
    const [source = '', commit] = written.replace(/^git\+/, '').split(',');
    return { type, source, version: commit ?? versionAt(entry)?.replace(/^\*$/, 'HEAD') };
  }
  if (type !== 'galaxy') return { type, source: written, version: undefined };
  if (fullName === undefined || !COLLECTION_NAME.test(fullName))
    throw invalid(
      `'${written}' is not the name of a collection.`,
      undefined,
      'A name has the form namespace.collection.',
    );
  const version = versionAt(entry) ?? inline ?? '*';
  conditionsOf(version);
  return { type, source: fullName, version, server: name === undefined ? undefined : given };
}

function declaredType(entry: Raw): CollectionRequirement['type'] | undefined {
  const written = textAt(entry, 'type');
  const type = Object.entries(COLLECTION_TYPES).find(([name]) => name === written)?.[1];
  if (written === undefined || type !== undefined) return type;
  throw invalid(
    `'${written}' is not a type of source.`,
    undefined,
    `The types are ${Object.keys(COLLECTION_TYPES).join(', ')}.`,
  );
}

function typeOf(source: string): RoleRequirement['type'] {
  if (/^https?:\/\//.test(source)) return 'url';
  return /\/|^\.|\.(?:tar\.gz|tgz|tar)$/.test(source) ? 'file' : 'galaxy';
}

/** YAML reads `1.10` as the number 1.1, so a number is taken as it is spelt in the file. */
function versionAt(entry: Raw): string | undefined {
  const position =
    entry instanceof Dict && entry.get('version') instanceof Float ? positionOf(entry, 'version') : undefined;
  return (position && /^\d+\.\d+/.exec(position.source.text.slice(position.offset))?.[0]) ?? textAt(entry, 'version');
}

function eachAt<T>(file: Dict<Raw>, key: string, read: (entry: Raw, position: Position | undefined) => T[]): T[] {
  const entries = file.get(key) ?? [];
  if (!Array.isArray(entries)) throw invalid(`'${key}' must be a list.`, positionOf(file, key));
  return entries.flatMap((entry, index) => {
    try {
      return read(entry, positionOf(entries, index));
    } catch (error) {
      throw placed(error, positionOf(entries, index));
    }
  });
}

function checkKeys(entry: Dict<Raw>, known: readonly string[]): void {
  const key = entry
    .keys()
    .map(toText)
    .find((name) => !known.includes(name));
  if (key === undefined) return;
  const hint = didYouMean(key, known) ?? `The keys here are ${known.join(', ')}.`;
  throw invalid(`The key '${key}' is unknown or not implemented.`, positionOfKey(entry, key), hint);
}

function invalid(message: string, position: Position | undefined, hint?: string): ParseError {
  return new ParseError('requirements-invalid', message, { position, hint });
}
