import { createHmac, randomBytes } from 'node:crypto';
import { appendFileSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { reasonOf } from '../../errors/index.js';
import { globToRegExp } from '../../text/index.js';
import { cannotConnect } from './errors.js';

export interface KnownKey {
  readonly file: string;
  readonly line: number;
  readonly marker: string | undefined;
  readonly hosts: string;
  readonly type: string;
  /** In base64. */
  readonly key: string;
}

/** The known_hosts files of a run. Each is read again when it changes, since a play may add to it. */
export class KnownHosts {
  readonly #files = new Map<string, { readonly version: string; readonly keys: readonly KnownKey[] }>();

  find(files: readonly string[], name: string): KnownKey[] {
    const lowerCase = name.toLowerCase();
    return files.flatMap((file) => this.#read(file).filter(({ hosts }) => matchesHost(hosts, lowerCase)));
  }

  add(file: string, name: string, { type, key }: Pick<KnownKey, 'type' | 'key'>, hashed: boolean): void {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    const lineBreak = /[^\n]$/.test(readFileSync(file, { encoding: 'utf8', flag: 'a+' })) ? '\n' : '';
    const hosts = hashed ? hashName(name.toLowerCase(), randomBytes(20).toString('base64')) : name.toLowerCase();
    appendFileSync(file, `${lineBreak}${hosts} ${type} ${key}\n`);
  }

  #read(file: string): readonly KnownKey[] {
    try {
      const stats = statSync(file, { throwIfNoEntry: false });
      if (!stats?.isFile()) return [];
      const version = `${stats.ino} ${stats.size} ${stats.mtimeMs}`;
      const cached = this.#files.get(file);
      const keys = cached?.version === version ? cached.keys : parseKnownHosts(readFileSync(file, 'utf8'), file);
      this.#files.set(file, { version, keys });
      return keys;
    } catch (cause) {
      throw cannotConnect('known-hosts', `cannot read ${file}: ${reasonOf(cause)}.`, { cause });
    }
  }
}

function parseKnownHosts(text: string, file: string): KnownKey[] {
  return text.split('\n').flatMap((content, index) => {
    const [, marker, hosts, type = '', key = ''] = /^\s*(?:(@\S+)\s+)?([^#\s]\S*)\s+(\S+)\s+(\S+)/.exec(content) ?? [];
    return hosts === undefined ? [] : [{ file, line: index + 1, marker, hosts, type, key }];
  });
}

function matchesHost(hosts: string, name: string): boolean {
  if (hosts.startsWith('|1|')) return hosts === hashName(name, hosts.split('|')[2] ?? '');
  const matching = hosts
    .toLowerCase()
    .split(',')
    .filter((pattern) => matchesPattern(pattern.replace(/^!/, ''), name));
  return matching.length > 0 && !matching.some((pattern) => pattern.startsWith('!'));
}

/** Brackets here are part of `[host]:port`, not a character class. */
function matchesPattern(pattern: string, name: string): boolean {
  return /[*?]/.test(pattern) ? globToRegExp(pattern.replaceAll('[', '[[]')).test(name) : pattern === name;
}

function hashName(name: string, salt: string): string {
  return `|1|${salt}|${createHmac('sha1', Buffer.from(salt, 'base64')).update(name).digest('base64')}`;
}
