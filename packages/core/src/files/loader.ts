import { ParseError, Position, placed, type Source } from '../errors/index.js';
import type { Secrets } from '../secrets/index.js';
import { decodeLossless } from '../text/index.js';
import { Dict, type Raw, Tuple, trust, type Value, Vaulted } from '../values/index.js';
import { isFile } from './search.js';
import { readBytes, toSource } from './source.js';
import { isVault } from './vault/cipher.js';
import type { Keyring } from './vault/keyring.js';
import type { YamlHandlers } from './yaml/builder.js';
import { loadYaml, parseIfJson } from './yaml/load.js';
import { placeAt } from './yaml/positions.js';

export type Warn = (message: string, position?: Position) => void;

export interface LoaderOptions {
  readonly keyring: Keyring;
  /** Receives decrypted text and passwords, so that they are masked. */
  readonly secrets: Secrets;
  readonly duplicateKeys: 'warn' | 'error' | 'ignore';
  readonly warn: Warn;
}

/** Reads and caches the user's own files. Only this class creates trusted templates. */
export class Loader {
  readonly #loaded = new Map<string, { readonly bytes: Buffer; readonly content: Raw }>();
  /** While `loadWatched` runs, the content of each file that it has loaded. */
  #watched: Map<string, Buffer> | undefined;
  readonly #vaults = new WeakSet<Source>();
  readonly #projectText = new Set<string>();
  readonly #meaning: YamlHandlers = {
    text: (text, position) => this.trustText(text, position),
    vault: (ciphertext, position) => this.#vaulted(ciphertext, position),
    suspect: (message, position) => this.options.warn(message, position),
    duplicateKey: (message, position) => {
      if (this.options.duplicateKeys === 'error') throw new ParseError('duplicate-key', message, { position });
      if (this.options.duplicateKeys === 'warn') this.options.warn(message, position);
    },
  };

  constructor(private readonly options: LoaderOptions) {}

  /** A file's content, decrypted if it is a vault. */
  read(path: string): Buffer {
    const bytes = readBytes(path);
    return this.decrypt(path, bytes) ?? bytes;
  }

  /** Decrypts a file that is used whole, and registers all of its content as a secret. */
  decrypt(path: string, bytes: Buffer): Buffer | undefined {
    const plain = this.#open(path, bytes);
    if (plain !== undefined) this.options.secrets.addFile(plain);
    return plain;
  }

  #open(path: string, bytes: Buffer): Buffer | undefined {
    if (!isVault(bytes)) return undefined;
    const text = bytes.toString();
    try {
      return this.options.keyring.open(text, `'${path}'`).plain;
    } catch (error) {
      throw placed(error, new Position({ path, text }, 0));
    }
  }

  source(path: string, bytes = readBytes(path)): Source {
    const plain = this.#open(path, bytes);
    const source = toSource(path, plain ?? bytes, plain !== undefined);
    if (plain !== undefined) this.#vaults.add(source);
    return source;
  }

  /** A YAML or JSON file, as it was when first read. */
  load(path: string): Raw {
    const loaded = this.#loaded.get(path);
    const content = loaded === undefined ? this.reload(path) : loaded.content;
    const bytes = this.#watched && this.#loaded.get(path)?.bytes;
    if (bytes !== undefined) this.#watched?.set(path, bytes);
    return content;
  }

  /** Returns the result of `work`, and a function that lists which of the files it loaded have since changed. */
  async loadWatched<T>(work: () => Promise<T>): Promise<{ loaded: T; changedFiles(): string[] }> {
    const watched = new Map<string, Buffer>();
    this.#watched = watched;
    const loaded = await work().finally(() => {
      this.#watched = undefined;
    });
    const hasChanged = ([path, bytes]: [string, Buffer]): boolean => isFile(path) && !readBytes(path).equals(bytes);
    return { loaded, changedFiles: () => [...watched].filter(hasChanged).map(([path]) => path) };
  }

  /**
   * Reads a file's current content, for files that a play may have written. It is parsed again only if it has changed.
   */
  reload(path: string): Raw {
    const bytes = readBytes(path);
    const loaded = this.#loaded.get(path);
    if (loaded?.bytes.equals(bytes)) return loaded.content;
    const content = this.parse(this.source(path, bytes));
    this.#loaded.set(path, { bytes, content });
    return content;
  }

  /** A file of variables: a mapping, or nothing at all. */
  loadVariables(path: string, { fresh = false } = {}): Dict<Raw> {
    const content = (fresh ? this.reload(path) : this.load(path)) ?? new Dict<Raw>();
    if (content instanceof Dict) return content;
    const source = this.source(path);
    throw new ParseError('vars-not-mapping', 'A file of variables must hold a mapping of names to values.', {
      position: new Position(source, Math.max(0, source.text.search(/^(?!#|---|\s*$)/m))),
      hint: "Write each variable as 'name: value'.",
    });
  }

  parse(source: Source): Raw {
    const json = parseIfJson(source.text);
    const content = json === undefined ? loadYaml(source, this.#meaning) : this.trust(json, new Position(source, 0));
    if (json !== undefined && content instanceof Dict) placeAt(content, new Position(source, 0));
    // A list is a playbook or a task file, in which only the variables count as secrets.
    if (this.isFromVault(source)) this.noteVariables(content instanceof Dict ? content : variablesIn(content), source);
    if (/ansible_\w*(?:pass|private_key)/.test(source.text)) this.options.secrets.addPasswordsIn(content);
    return content;
  }

  /** Treats what a vars plugin has returned as the content of a vault, because it may have been decrypted. */
  asSecretVariables(vars: Dict<Raw>, pluginPath: string): Dict<Raw> {
    const source = { path: pluginPath, text: '' };
    this.#vaults.add(source);
    placeAt(vars, new Position(source, 0));
    this.noteVariables(vars, source);
    this.options.secrets.addPasswordsIn(vars);
    return vars;
  }

  isFromVault(source: Source): boolean {
    return this.#vaults.has(source);
  }

  /** Variables that come from a vault are secrets. */
  noteVariables(raw: Raw, source: Source): void {
    if (this.isFromVault(source)) this.options.secrets.addValuesOf(raw);
  }

  /** Marks data that the user wrote as trusted: the templates in its strings will be rendered. */
  trust(value: Value, position?: Position): Raw {
    if (typeof value === 'string') return this.trustText(value, position);
    if (value instanceof Tuple) return value.items.map((item) => this.trust(item, position));
    if (Array.isArray(value)) return value.map((item) => this.trust(item, position));
    if (!(value instanceof Dict)) return value;
    // These two keys are how inventory scripts and JSON files express the YAML tags.
    const ciphertext = value.get('__ansible_vault');
    if (typeof ciphertext === 'string') return this.#vaulted(ciphertext, position);
    return (
      value.get('__ansible_unsafe') ??
      new Dict<Raw>(Array.from(value, ([key, item]) => [key, this.trust(item, position)]))
    );
  }

  trustText(text: string, position?: Position): Raw {
    this.#projectText.add(text);
    return trust(text, position);
  }

  isProjectText(text: string): boolean {
    return this.#projectText.has(text);
  }

  #vaulted(ciphertext: string, position: Position | undefined): Vaulted {
    let plain: string | undefined;
    let preparing: Promise<void> | undefined;
    let isPrepared = false;
    const preparation = (): Promise<void> | undefined => {
      preparing ??= this.options.keyring.prepare(ciphertext).then(() => {
        isPrepared = true;
      });
      return isPrepared ? undefined : preparing;
    };
    const decrypt = (): string => {
      try {
        plain ??= decodeLossless(this.options.keyring.open(ciphertext, 'a !vault value').plain);
        this.options.secrets.addVaultValue(plain);
        return plain;
      } catch (error) {
        throw placed(error, position);
      }
    };
    return new Vaulted(ciphertext, decrypt, preparation);
  }
}

/** The values under `vars` and `set_fact` in a playbook or a file of tasks. */
function variablesIn(raw: Raw): Raw[] {
  if (Array.isArray(raw)) return raw.flatMap(variablesIn);
  if (!(raw instanceof Dict)) return [];
  return [...raw].flatMap(([key, item]) =>
    /^(?:vars|(?:.+\.)?set_fact)$/.test(String(key)) ? [item] : variablesIn(item),
  );
}
