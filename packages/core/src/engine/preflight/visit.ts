import { TsibleError } from '../../errors/index.js';
import type { InventoryHost } from '../../inventory/index.js';
import type { Signature } from '../../module/index.js';
import type { Condition, Leaf, Play } from '../../playbook/index.js';
import type { RenderContext } from '../../template/index.js';
import { Dict, type Raw, type Scope, type Value } from '../../values/index.js';
import { lookupPathOf, withOverrides } from '../../vars/index.js';
import type { Project } from '../project/project.js';
import { folderOf } from '../task/evaluator.js';
import type { RunTimeVariables } from './run-time-variables.js';

/** Hosts that are in the same groups and have variables of the same names. One is checked on behalf of all. */
export interface SimilarHosts {
  readonly host: InventoryHost;
  readonly names: readonly string[];
}

/** A task, with the path by which a play reaches it. */
export interface Visit {
  readonly play: Play;
  readonly leaf: Leaf;
  readonly module: Signature | undefined;
  readonly hostSets: readonly SimilarHosts[];
  /** The dynamic include that led to it. */
  readonly parent: Visit | undefined;
  /** The task may not run: it is a handler or a rescue, or follows a `meta` that may end the host. */
  readonly isOptional: boolean;
  /** Tags or `--limit` exclude the task. */
  readonly isLeftOut: boolean;
  /** An enclosing block has a `rescue`. */
  readonly isRescued: boolean;
}

export type Reach = 'sure' | 'perhaps' | 'never';

export function weakest(...reaches: readonly Reach[]): Reach {
  return reaches.includes('never') ? 'never' : reaches.includes('perhaps') ? 'perhaps' : 'sure';
}

/**
 * A task as one host will see it, judged from the files alone. Whatever is known only at run time renders as undefined.
 */
export class StaticTaskView {
  private constructor(
    private readonly project: Project,
    /** Every variable as the files define it. */
    readonly scope: Scope,
    private readonly context: RenderContext,
  ) {}

  /** Without a host, only templates that need no host variable can be rendered. */
  static async of(
    project: Project,
    unknowns: RunTimeVariables,
    { play, leaf }: Visit,
    host: InventoryHost | undefined,
  ): Promise<StaticTaskView> {
    const scope = await project.variables.scope({ play, context: leaf.context, host });
    const searchPath = lookupPathOf(leaf.context, play.directory);
    return new StaticTaskView(project, scope, { scope: unknowns.guard(scope), searchPath, folder: folderOf(leaf) });
  }

  /** If `beforeEffect` throws, the value being rendered counts as unknown. */
  watched(beforeEffect: () => void): StaticTaskView {
    return new StaticTaskView(this.project, this.scope, { ...this.context, beforeEffect });
  }

  render(raw: Raw, loopVars = new Dict()): Promise<Value | undefined> {
    return orUnknown(
      this.project.templar.render(raw, { ...this.context, scope: withOverrides(this.context.scope, loopVars) }),
    );
  }

  async holds(condition: Condition): Promise<Reach> {
    const holds =
      typeof condition === 'boolean' ? condition : await orUnknown(this.project.templar.test(condition, this.context));
    return holds === undefined ? 'perhaps' : holds ? 'sure' : 'never';
  }

  /** The loop variables of each item. A task without a loop has one empty set. */
  async loopVariables({ loop }: Leaf): Promise<Dict[] | undefined> {
    if (loop === undefined) return [new Dict()];
    const items = await orUnknown(this.project.templar.loopItems(loop.terms, loop.lookup, this.context));
    const name = loop.control.get('loop_var') ?? 'item';
    return typeof name === 'string' ? items?.map((item) => Dict.of([name, item])) : undefined;
  }
}

function orUnknown<T>(work: Promise<T>): Promise<T | undefined> {
  return work.catch((error: unknown) => (error instanceof TsibleError ? undefined : Promise.reject(error)));
}
