import { type Position, TemplateError } from '../../errors/index.js';
import { isPasswordVariable } from '../../secrets/index.js';
import {
  Assumed,
  ComputedNumber,
  Dict,
  gaveText,
  isNumber,
  LazyDict,
  type Raw,
  type Scope,
  ScopeView,
  Template,
  toText,
  Undefined,
  UndefinedError,
  Unknown,
  type UnknownCause,
  UnknownValueError,
  type Value,
  Vaulted,
} from '../../values/index.js';
import type { FileOptions, RenderContext, TemplateEnvironment } from '../templar.js';
import type { Compiler } from './compiler.js';
import { Evaluation } from './evaluation.js';
import { renderTemplateFile } from './files.js';
import { withOrigin } from './kept-vaults.js';
import { isPlain, lazyDict, lazyList } from './lazy.js';
import { looksLikeData, NUMBER_AS_TEXT, readAsData, TEXT_AS_DATA } from './legacy.js';
import { LegacyRules } from './legacy-rules.js';
import { reachedThrough, UndefinedVariable } from './markers.js';
import type { Inspector } from './output.js';
import { RenderLimits } from './render-limits.js';
import { RenderMemo, RenderRestart } from './render-memo.js';
import { Variables } from './variables.js';

const IN_PROGRESS = Symbol('in progress');

/** The state of one call of the templar. It is kept across restarts. */
export class Render {
  readonly memo: RenderMemo;
  limits = new RenderLimits();
  /** The text of each inline vault that has been read. */
  readonly decrypted: string[] = [];
  /** The secrets read so far that are masked only as whole words. */
  readonly #secretWords = new Set<string>();
  /** Set once a template changes a list or dict: from then on, each template reads copies of the variables. */
  copiesVariables = false;
  legacyRules = new LegacyRules();
  #referredVaults: Map<Template, Vaulted> | undefined;
  #results = new Map<Scope, Map<Template, Value | typeof IN_PROGRESS>>();

  constructor(
    readonly environment: TemplateEnvironment,
    readonly compiler: Compiler,
    readonly context: RenderContext,
    /** As `decrypted`, but of every render of the run. */
    readonly everDecrypted: Set<string>,
  ) {
    this.memo = new RenderMemo(context.beforeEffect);
  }

  rewind(): void {
    this.memo.rewind();
    this.limits = new RenderLimits();
    this.#results = new Map();
  }

  /** Converts loaded data to a value. Inside containers, nothing is rendered until it is read. */
  resolve(raw: Raw, scope: Scope): Value {
    if (raw instanceof Template) {
      if (raw instanceof Assumed) return this.resolve(this.#valueOf(raw), scope);
      if (raw instanceof Unknown) return this.#knownPartOf(raw, scope);
      const value = raw instanceof ComputedNumber ? raw.value : this.#resolveTemplate(raw, scope);
      return this.#asLegacyData(this.#asLegacyText(value, raw), raw.position);
    }
    if (raw instanceof Vaulted) return this.#decrypt(raw);
    if (raw instanceof ScopeView) return this.#viewOf(raw.scope);
    if (!(raw instanceof Dict || Array.isArray(raw)) || isPlain(raw, { remember: true })) return raw as Value;
    const resolve = (entry: Raw): Value => this.resolve(entry, scope);
    const container = Array.isArray(raw) ? lazyList(raw, resolve) : lazyDict<Raw>(raw, resolve);
    const vaultAt = (key: Value): Vaulted | undefined =>
      this.vaultOf(Array.isArray(raw) ? raw[Number(key)] : raw.get(key));
    return withOrigin(container, { vaultAt, decrypted: this.decrypted });
  }

  /** The `!vault` value that this data is, or that it referred to when it was rendered. */
  vaultOf(raw: Raw | undefined): Vaulted | undefined {
    if (raw instanceof Template) return this.#referredVaults?.get(raw);
    return raw instanceof Vaulted ? raw : undefined;
  }

  variable(name: string, scope: Scope, usedAt?: () => Position | undefined): Value | undefined {
    const stored = scope.get(name);
    const raw = stored instanceof Assumed ? this.#valueOf(stored) : stored;
    if (raw !== undefined) this.environment.secrets?.collectWords(raw, this.#secretWords);
    if (typeof raw === 'string') return looksLikeData(raw) ? this.#asLegacyData(raw, usedAt?.()) : raw;
    const value = raw === undefined ? undefined : this.resolve(raw, scope);
    if (typeof value === 'string' && isPasswordVariable(name)) this.environment.noteSecret(value);
    return value instanceof Undefined && raw instanceof Template ? reachedThrough(value, name, raw.position) : value;
  }

  /** Renders a string of a playbook. Unless that is a lone expression, an undefined value in it is thrown. */
  runTemplate(template: Template, scope: Scope, inspect?: Inspector): Value {
    const evaluation = this.evaluation(scope, () => template.position);
    return evaluation.guard(() => {
      const program = this.compiler.template(template.text);
      const value = program.run(evaluation, inspect);
      const vault = this.decrypted.length === 0 ? undefined : program.referredVault(value, evaluation);
      if (vault !== undefined) this.#referredVaults = (this.#referredVaults ?? new Map()).set(template, vault);
      return value;
    });
  }

  runFile(path: string, scope: Scope, options: FileOptions): Value {
    return this.#asLegacyData(renderTemplateFile(this, path, scope, options), undefined);
  }

  /** A template may have joined a secret to other letters, and it must be masked there too. */
  noteResult<T extends Value>(result: T): T {
    if (this.#secretWords.size > 0) this.environment.secrets?.noteRendered(this.#secretWords, result);
    return result;
  }

  evaluation(scope: Scope, locate: (offset: number) => Position | undefined): Evaluation {
    return new Evaluation(this, new Variables(this, scope), { locate, folders: [] });
  }

  /** Ends the render under `--plan`. The plan is told first, because a lookup may catch the error. */
  refuseUnknown(cause: UnknownCause): never {
    this.context.beforeEffect?.();
    this.context.plan?.onUnknown(cause);
    throw new UnknownValueError(cause);
  }

  /** Under `--plan`, a variable whose value is unknown may not be set at all. */
  definedNames(scope: Scope, isWanted: (name: string) => boolean = () => true): string[] {
    const names = [...scope.names(isWanted)].filter(isWanted);
    for (const raw of this.context.plan === undefined ? [] : names.map((name) => scope.get(name))) {
      if (raw instanceof Unknown && raw.known === undefined) this.refuseUnknown(raw.cause);
      if (raw instanceof Assumed) this.#valueOf(raw);
    }
    return names;
  }

  #valueOf({ value, basis }: Assumed): Raw {
    this.context.plan?.onAssumed(basis);
    return value;
  }

  #knownPartOf({ cause, known }: Unknown, scope: Scope): Dict {
    if (known === undefined) this.refuseUnknown(cause);
    const entry = (key: Value): Raw | undefined =>
      typeof key === 'string' && known.has(key) ? known.get(key) : this.refuseUnknown(cause);
    return new LazyDict<Value>({
      has: (key) => entry(key) !== undefined,
      get: (key) => {
        const raw = entry(key);
        return raw === undefined ? undefined : this.resolve(raw, scope);
      },
      keys: () => this.refuseUnknown(cause),
    });
  }

  /** Caches the result for the rest of this render, unless it used a random value or a lookup. */
  #resolveTemplate(template: Template, scope: Scope): Value {
    const results = this.#results.get(scope) ?? new Map<Template, Value | typeof IN_PROGRESS>();
    this.#results.set(scope, results);
    const known = results.get(template);
    if (known === IN_PROGRESS) throw circular(template);
    if (known !== undefined) return known;
    const { uses } = this.memo;
    results.set(template, IN_PROGRESS);
    let value: Value;
    try {
      value = this.runTemplate(template, scope);
    } catch (error) {
      if (!(error instanceof UndefinedError)) throw error;
      value = new UndefinedVariable(error.missing, (inspect) => this.runTemplate(template, scope, inspect));
    } finally {
      results.delete(template);
    }
    if (uses === this.memo.uses) results.set(template, value);
    return value;
  }

  #decrypt(vaulted: Vaulted): string {
    const preparing = vaulted.preparation?.();
    if (preparing !== undefined) throw new RenderRestart(preparing);
    const text = vaulted.decrypt();
    this.decrypted.push(text);
    this.everDecrypted.add(text);
    this.environment.secrets?.collectWords(text.trim(), this.#secretWords);
    return text;
  }

  #viewOf(scope: Scope): Dict {
    return new LazyDict<Value>({
      has: (key) => {
        const raw = typeof key === 'string' ? scope.get(key) : undefined;
        // The task that would set it may not run.
        return raw instanceof Unknown ? this.refuseUnknown(raw.cause) : raw !== undefined;
      },
      get: (key) => (typeof key === 'string' ? this.variable(key, scope) : undefined),
      keys: () => this.definedNames(scope),
    });
  }

  #asLegacyData(value: Value, position: Position | undefined): Value {
    if (typeof value !== 'string' || !looksLikeData(value)) return value;
    return this.legacyRules.applies(TEXT_AS_DATA, () => position) ? readAsData(value) : value;
  }

  #asLegacyText(value: Value, template: Template): Value {
    const wasText =
      isNumber(value) && gaveText(template) && this.legacyRules.applies(NUMBER_AS_TEXT, () => template.position);
    return wasText ? toText(value) : value;
  }
}

function circular({ text, position }: Template): TemplateError {
  const quoted = position?.source.secret ? '.' : `: ${text.trim()}`;
  return new TemplateError('circular-variable', `Recursive loop detected in template${quoted}`, {
    position,
    hint: 'A variable cannot be defined in terms of itself, not even of its value in an outer scope.',
  });
}
