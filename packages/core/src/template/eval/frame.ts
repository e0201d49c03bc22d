import { didYouMean } from '../../errors/index.js';
import { Undefined, type Value } from '../../values/index.js';
import type { Evaluation } from './evaluation.js';
import { GLOBALS } from './globals.js';
import type { InheritanceChain } from './inheritance.js';
import type { Output } from './output.js';

export type Compute = (frame: Frame) => Value;
/** A statement returns the `break` or `continue` that ended it. */
export type Execute = (frame: Frame, output: Output) => 'break' | 'continue' | undefined;

/** What the frames of one template have in common. */
export interface FrameOptions {
  readonly evaluation: Evaluation;
  readonly page?: InheritanceChain | undefined;
  /** A template imported without context sees none of the play's variables. */
  readonly isolated?: boolean | undefined;
}

/** The local variables of a template, a loop iteration or a macro call. */
export class Frame {
  readonly locals = new Map<string, Value>();
  readonly evaluation: Evaluation;

  constructor(
    readonly setting: FrameOptions,
    readonly parent?: Frame | undefined,
  ) {
    this.evaluation = setting.evaluation;
  }

  child(): Frame {
    return new Frame(this.setting, this);
  }

  get(name: string, offset: number): Value {
    for (let frame: Frame | undefined = this; frame !== undefined; frame = frame.parent) {
      const local = frame.locals.get(name);
      if (local !== undefined) return local;
    }
    this.evaluation.offset = offset;
    const variable = this.setting.isolated ? undefined : this.evaluation.variable(name);
    if (variable !== undefined) return variable;

    const details = { position: this.evaluation.position(), hint: () => this.#hint(name) };
    return GLOBALS.get(name) ?? new Undefined(`'${name}' is undefined`, details);
  }

  isLocal(name: string): boolean {
    return this.locals.has(name) || (this.parent?.isLocal(name) ?? false);
  }

  #hint(name: string): string | undefined {
    const variables = [...this.evaluation.variableNames()];
    if (this.setting.isolated && variables.includes(name)) return "Import this template 'with context'.";
    return didYouMean(name, [...this.#localNames(), ...variables, ...GLOBALS.keys()]);
  }

  #localNames(): string[] {
    return [...this.locals.keys(), ...(this.parent === undefined ? [] : this.parent.#localNames())];
  }
}
