import { TsibleError } from '../../errors/index.js';
import type { InventoryHost } from '../../inventory/index.js';
import type { Signature } from '../../module/index.js';
import type { Condition, Leaf, Play } from '../../playbook/index.js';
import type { RenderContext } from '../../template/index.js';
import { Dict, type Raw, type Scope, type Value } from '../../values/index.js';
import { lookupPathOf, withOverrides } from '../../vars/index.js';
import type { Project } from '../project/project.js';
import { folderOf } from '../task/evaluator.js';
import type { Unknowns } from './run-time-variables.js';

/** Hosts that are in the same groups and have variables of the same names. One is looked at, for all. */
export interface Kind {
  readonly host: InventoryHost;
  readonly names: readonly string[];
}

/** One way in which a play comes to a task. */
export interface Visit {
  readonly play: Play;
  readonly leaf: Leaf;
  readonly module: Signature | undefined;
  readonly kinds: readonly Kind[];
  /** The dynamic include that led to it. */
  readonly parent: Visit | undefined;
  /** It is a handler or a rescue, or comes after a `meta` that may end the host: it need not run. */
  readonly isOptional: boolean;
  /** The tags or `--limit` leave it out of the run. */
  readonly isLeftOut: boolean;
  /** A failure of it is rescued. */
  readonly isCaught: boolean;
}

export type Reach = 'sure' | 'perhaps' | 'never';

export function weakest(...reaches: readonly Reach[]): Reach {
  return reaches.includes('never') ? 'never' : reaches.includes('perhaps') ? 'perhaps' : 'sure';
}

/** A task as one host will see it, as far as the files tell. What they do not tell is `undefined`. */
export class Foresight {
  private constructor(
    private readonly project: Project,
    /** With every variable as the files define it. */
    readonly scope: Scope,
    private readonly context: RenderContext,
  ) {}

  /** Without a host, only what needs none can be rendered. */
  static async of(
    project: Project,
    unknowns: Unknowns,
    { play, leaf }: Visit,
    host: InventoryHost | undefined,
  ): Promise<Foresight> {
    const scope = await project.variables.scope({ play, context: leaf.context, host });
    const searchPath = lookupPathOf(leaf.context, play.directory);
    return new Foresight(project, scope, { scope: unknowns.guard(scope), searchPath, folder: folderOf(leaf) });
  }

  /** `beforeEffect` may throw, and what is being rendered then counts as unknown. */
  watched(beforeEffect: () => void): Foresight {
    return new Foresight(this.project, this.scope, { ...this.context, beforeEffect });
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

  /** The variables of each pass of the task: one empty set, if it has no loop. */
  async passes({ loop }: Leaf): Promise<Dict[] | undefined> {
    if (loop === undefined) return [new Dict()];
    const items = await orUnknown(this.project.templar.loopItems(loop.terms, loop.lookup, this.context));
    const name = loop.control.get('loop_var') ?? 'item';
    return typeof name === 'string' ? items?.map((item) => Dict.of([name, item])) : undefined;
  }
}

function orUnknown<T>(work: Promise<T>): Promise<T | undefined> {
  return work.catch((error: unknown) => (error instanceof TsibleError ? undefined : Promise.reject(error)));
}
