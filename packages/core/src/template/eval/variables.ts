import type { Position } from '../../errors/index.js';
import type { Scope, Value } from '../../values/index.js';
import { privateCopy } from './lazy.js';
import type { Render } from './render.js';

/** The variables as one template sees them. Each is resolved once, so its value is stable and mutations are visible. */
export class Variables {
  readonly #known = new Map<string, Value>();
  readonly #render: Render;

  constructor(
    render: Render,
    readonly scope: Scope,
  ) {
    this.#render = render;
  }

  get(name: string, usedAt: () => Position | undefined): Value | undefined {
    const known = this.#known.get(name);
    if (known !== undefined) return known;
    const shared = this.#render.variable(name, this.scope, usedAt);
    if (shared === undefined) return undefined;
    const value = this.#render.copiesVariables ? privateCopy(shared) : shared;
    this.#known.set(name, value);
    return value;
  }
}
