import { mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withoutBuiltin } from '../ansible-syntax/index.js';
import type { Settings } from '../config/index.js';
import { reasonOf, TsibleError, UsageError } from '../errors/index.js';
import type { Warn } from '../files/index.js';
import { Dict, parseJson, toJson, type Value } from '../values/index.js';

/** Facts kept between runs. */
export interface FactCache {
  /** For a cache that takes time to answer: it is called before `read` is for these hosts. */
  fetch?(hosts: readonly string[]): Promise<void>;
  read(host: string): Dict | undefined;
  write(host: string, facts: Dict): void;
  remove(host: string): void;
}

/** The `jsonfile` cache, if the settings choose it. */
export function openFactCache(settings: Settings, warn: Warn): FactCache | undefined {
  if (withoutBuiltin(settings.factCaching) !== 'jsonfile') return undefined;
  if (settings.factCachingConnection === undefined) {
    throw new UsageError(
      'setting-invalid',
      "The jsonfile fact cache needs the setting 'fact_caching_connection': a folder.",
    );
  }
  return new JsonFileCache(settings.factCachingConnection, settings, warn);
}

/**
 * One file for each host, in Ansible's formats, so that both tools share a cache. It writes the format of 2.19 and
 * later: a wrapped payload under `s1_NAME`, where `s1` is its version. Plain JSON under `NAME` is read if it is newer.
 */
class JsonFileCache implements FactCache {
  constructor(
    private readonly directory: string,
    private readonly settings: Settings,
    private readonly warn: Warn,
  ) {}

  read(host: string): Dict | undefined {
    const files = this.#paths(host).map((path) => ({
      path,
      written: statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0,
    }));
    const { path, written } = files.reduce((newest, file) => (file.written > newest.written ? file : newest));
    const lifetimeMs = this.settings.factCachingTimeout * 1000;
    if (written === 0 || (lifetimeMs > 0 && Date.now() - written > lifetimeMs)) return undefined;
    try {
      const content = parseJson(readFileSync(path, 'utf8'));
      const payload = content instanceof Dict ? content.get('__payload__') : undefined;
      const facts = typeof payload === 'string' ? untag(parseJson(payload)) : content;
      return facts instanceof Dict ? facts : undefined;
    } catch (error) {
      this.warn(`The cached facts in '${path}' cannot be read, and are ignored: ${reasonOf(error)}`);
      return undefined;
    }
  }

  write(host: string, facts: Dict): void {
    const [, path] = this.#paths(host);
    const staged = `${path}.${process.pid}.tmp`;
    try {
      mkdirSync(this.directory, { recursive: true });
      writeFileSync(staged, toJson(Dict.of(['__payload__', toJson(facts)]), { indent: '    ' }), { mode: 0o644 });
      renameSync(staged, path);
    } catch (cause) {
      throw new TsibleError('fact-cache', `Could not write the fact cache '${path}': ${reasonOf(cause)}.`, { cause });
    }
  }

  remove(host: string): void {
    for (const path of this.#paths(host)) rmSync(path, { force: true });
  }

  #paths(host: string): [plain: string, wrapped: string] {
    const [prefix, name] = [this.settings.factCachingPrefix, host.replaceAll('/', '%2F')];
    return [join(this.directory, prefix + name), join(this.directory, `${prefix}s1_${name}`)];
  }
}

/** Ansible wraps a value that has an origin or a deprecation as `{value, tags, __ansible_type}`. */
function untag(value: Value): Value {
  if (Array.isArray(value)) return value.map(untag);
  if (!(value instanceof Dict)) return value;
  if (value.has('__ansible_type') && value.has('value')) return untag(value.get('value') ?? null);
  return new Dict(Array.from(value, ([key, item]) => [key, untag(item)]));
}
