import { type Position, TsibleError, ValueError } from '../../errors/index.js';
import type { InventoryHost } from '../../inventory/index.js';
import type { Condition, Leaf, NearestKeyword } from '../../playbook/index.js';
import type { RenderContext, RenderOptions, Templar } from '../../template/index.js';
import { OMIT, type Raw, type Scope, Template, type Value, writtenText } from '../../values/index.js';
import { type Layer, lookupPathOf, withFallbacks, withOverrides } from '../../vars/index.js';
import type { TaskRuntime } from './runtime.js';

/** Renders the parts of one task with one host's variables. */
export class Evaluator {
  private constructor(
    readonly templar: Templar,
    private readonly leaf: Leaf,
    readonly context: RenderContext,
  ) {}

  static async open({ project, play, playHosts }: TaskRuntime, leaf: Leaf, host: InventoryHost): Promise<Evaluator> {
    // After `refresh_inventory`, the batch still holds host objects from the old inventory.
    const current = project.inventory.hosts.get(host.name) ?? host;
    const scope = await project.variables.scope({ play, progress: playHosts, context: leaf.context, host: current });
    return new Evaluator(project.templar, leaf, {
      scope,
      searchPath: lookupPathOf(leaf.context, play.directory),
      folder: folderOf(leaf),
    });
  }

  get scope(): Scope {
    return this.context.scope;
  }

  in(context: RenderContext): Evaluator {
    return new Evaluator(this.templar, this.leaf, context);
  }

  over(layer: Layer): Evaluator {
    return new Evaluator(this.templar, this.leaf, { ...this.context, scope: withOverrides(this.scope, layer) });
  }

  under(layer: Layer): Evaluator {
    return new Evaluator(this.templar, this.leaf, { ...this.context, scope: withFallbacks(this.scope, layer) });
  }

  watched(beforeEffect: () => void): Evaluator {
    return new Evaluator(this.templar, this.leaf, { ...this.context, beforeEffect });
  }

  render(raw: Raw, options?: RenderOptions): Promise<Value> {
    return typeof raw === 'object' && raw !== null
      ? this.templar.render(raw, this.context, options)
      : Promise.resolve(raw);
  }

  /** Renders a keyword from the innermost level at which it is not `omit`. */
  async keyword<T>(name: NearestKeyword, read: (value: Value) => T): Promise<T | undefined> {
    for (const raw of this.leaf.context.keywords[name] ?? []) {
      const value = await this.render(raw);
      if (value !== OMIT && value !== null)
        return readAs(name, value, read, raw instanceof Template ? raw.position : undefined);
    }
    return undefined;
  }

  /** The first of these variables that is set. */
  async variable<T>(names: readonly string[], read: (value: Value) => T): Promise<T | undefined> {
    for (const name of names) {
      const raw = this.scope.get(name);
      const value: Value = raw === undefined ? null : await this.render(raw);
      if (value !== OMIT && value !== null) return readAs(name, value, read, undefined);
    }
    return undefined;
  }

  async firstFalse(conditions: readonly Condition[]): Promise<Condition | undefined> {
    for (const condition of conditions) {
      if (!(typeof condition === 'boolean' ? condition : await this.templar.test(condition, this.context)))
        return condition;
    }
    return undefined;
  }

  async allHold(conditions: readonly Condition[]): Promise<boolean> {
    return (await this.firstFalse(conditions)) === undefined;
  }
}

export function readAs<T>(name: string, value: Value, read: (value: Value) => T, position: Position | undefined): T {
  try {
    return read(value);
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    throw new TsibleError('keyword-invalid', `Invalid value for '${name}': ${error.message.replace(/\.$/, '')}.`, {
      position,
      hint: error.hint,
    });
  }
}

export function folderOf({ action }: Leaf): 'files' | 'templates' | 'vars' {
  const name = writtenText(action);
  if (name.includes('template')) return 'templates';
  return name.includes('var') ? 'vars' : 'files';
}
