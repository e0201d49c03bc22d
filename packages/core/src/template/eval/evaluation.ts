import { type Position, TemplateError, TsibleError, ValueError } from '../../errors/index.js';
import { Undefined, UndefinedError, type Value } from '../../values/index.js';
import type { CallContext } from '../call.js';
import type { Plugins } from '../plugins.js';
import { TemplateSyntaxError } from '../syntax/dialect.js';
import type { FileOptions, RenderContext, TemplateEnvironment } from '../templar.js';
import { finish } from './finish.js';
import type { Render } from './render.js';
import { RenderRestart } from './render-memo.js';
import type { Variables } from './variables.js';

/** Where a template's text came from. */
export interface Origin {
  locate(offset: number): Position | undefined;
  /** The directories searched for templates that this one includes, after the search path. */
  readonly folders: readonly string[];
}

/** The evaluation of one source text within a render. */
export class Evaluation implements CallContext {
  /** The source offset of the current operation, for errors and warnings. */
  offset = 0;
  drivesLoop = false;

  constructor(
    readonly render: Render,
    readonly variables: Variables,
    readonly origin: Origin,
  ) {}

  get environment(): TemplateEnvironment {
    return this.render.environment;
  }

  get plugins(): Plugins {
    return this.render.compiler.plugins;
  }

  get scope(): RenderContext['scope'] {
    return this.variables.scope;
  }

  get onRead(): RenderContext['onRead'] {
    return this.render.context.onRead;
  }

  get plan(): RenderContext['plan'] {
    return this.render.context.plan;
  }

  get searchPath(): readonly string[] {
    return this.render.context.searchPath;
  }

  get folder(): RenderContext['folder'] {
    return this.render.context.folder;
  }

  readonly position = (): Position | undefined => this.origin.locate(this.offset);

  /** Another source, such as an included file, that sees the same variables. */
  forOrigin(origin: Origin): Evaluation {
    return new Evaluation(this.render, this.variables, origin);
  }

  /** Adds this source's position to any error from `run` that has none yet. */
  guard<T>(run: () => T): T {
    try {
      return this.render.limits.call(run);
    } catch (error) {
      if (!(error instanceof TsibleError) || error.position !== undefined) throw error;
      const position = this.origin.locate(error instanceof TemplateSyntaxError ? error.offset : this.offset);
      if (error instanceof UndefinedError) throw this.place(error.missing).toError();
      if (error instanceof ValueError)
        throw new TemplateError(error.code, error.message, { position, hint: error.hint });
      error.position = position;
      throw error;
    }
  }

  /** Gives an undefined value from a filter or lookup the position of that call. */
  place<V extends Value>(value: V): V | Undefined {
    if (!(value instanceof Undefined) || value.details.position !== undefined) return value;
    return new Undefined(value.reason, { ...value.details, position: this.position() });
  }

  variable(name: string): Value | undefined {
    return this.variables.get(name, this.position);
  }

  variableNames(): Iterable<string> {
    return this.variables.scope.names();
  }

  definedNames(isWanted: (name: string) => boolean): string[] {
    return this.render.definedNames(this.variables.scope, isWanted);
  }

  renderFile(path: string, options: FileOptions): Value {
    return this.render.runFile(path, this.variables.scope, options);
  }

  finish(value: Value): Value {
    return finish(value);
  }

  isFromVault(text: string): boolean {
    return this.render.decrypted.includes(text);
  }

  mayBeFromVault(text: string): boolean {
    return this.render.everDecrypted.has(text);
  }

  warn(message: string): void {
    this.environment.warn(message, this.position());
  }

  usesLegacyRules(warning: string): boolean {
    return this.render.legacyRules.applies(warning, this.position);
  }

  once<T>(key: string, compute: () => T): T {
    return this.render.memo.once(key, compute);
  }

  wait<T>(key: string, work: () => Promise<T>): T {
    return this.render.memo.wait(key, work);
  }

  beforeChange(kind: 'command' | 'write', reason: string): void {
    const isAllowed = !this.environment.isPlan || (kind === 'command' && this.plan?.mayRunCommands);
    if (!isAllowed) this.render.refuseUnknown({ waitsOn: undefined, reason });
  }

  /** Variables are shared until a template mutates one, which is rare. The render then restarts with copies. */
  beforeMutation(): void {
    if (this.render.copiesVariables) return;
    this.render.copiesVariables = true;
    throw new RenderRestart();
  }
}
