import { didYouMean, ValueError } from '../../errors/index.js';
import { Dict, Tuple, Undefined, type Value } from '../../values/index.js';
import type { Arguments } from '../call.js';
import { Callable } from '../python/objects.js';
import type { Node } from '../syntax/tree.js';
import type { Unit } from './compiler.js';
import type { Compute, Execute, Frame } from './frame.js';
import { Output } from './output.js';

interface MacroShape {
  readonly name: string;
  readonly parameters: readonly { readonly name: string; readonly fallback: Compute | undefined }[];
  /** A macro takes extra arguments only if its body uses `varargs` or `kwargs`. */
  readonly takesMore: { readonly positional: boolean; readonly keywords: boolean };
}

class Macro extends Callable {
  override readonly typeName = 'Macro';

  constructor(
    readonly shape: MacroShape,
    call: (args: Arguments) => Value,
  ) {
    super(call);
  }

  override attribute(name: string): Value | undefined {
    if (name === 'arguments') return new Tuple(this.shape.parameters.map((parameter) => parameter.name));
    return name === 'name' ? this.shape.name : undefined;
  }
}

/** What a body prints, as a value. */
export function capture(body: Execute, frame: Frame): Value {
  const output = new Output();
  return frame.evaluation.guard(() => {
    body(frame, output);
    return output.result();
  });
}

export function compileCapture(node: Node<'capture'>, unit: Unit): Compute {
  const body = unit.with({ inLoop: false }).body(node.body);
  return (frame) => capture(body, frame.child());
}

export function compileMacro(node: Node<'macro'>, unit: Unit): Compute {
  const body = unit.with({ inLoop: false }).body(node.body);
  const shape: MacroShape = {
    name: node.name,
    parameters: node.parameters.map(({ name, fallback }) => ({
      name,
      fallback: fallback && unit.expression(fallback),
    })),
    takesMore: { positional: mentions(node.body, 'varargs'), keywords: mentions(node.body, 'kwargs') },
  };
  return (frame) => new Macro(shape, (args) => capture(body, bindMacro(shape, args, frame.child())));
}

function mentions(tree: unknown, name: string): boolean {
  if (typeof tree !== 'object' || tree === null) return false;
  if ('kind' in tree && tree.kind === 'name') return 'name' in tree && tree.name === name;
  return Object.values(tree).some((branch) => mentions(branch, name));
}

function bindMacro(shape: MacroShape, { positional, keywords }: Arguments, frame: Frame): Frame {
  const { parameters, takesMore } = shape;
  const unused = new Map(keywords);
  const take = (name: string): Value | undefined => {
    const value = unused.get(name);
    unused.delete(name);
    return value;
  };
  parameters.forEach(({ name, fallback }, index) => {
    const given = index < positional.length ? positional[index] : take(name);
    const value = given === undefined ? fallback?.(frame) : given;
    frame.locals.set(name, value === undefined ? new Undefined(`parameter '${name}' was not provided`) : value);
  });
  if (unused.has('caller')) frame.locals.set('caller', take('caller') ?? null);
  refuseExtras(shape, positional.length, [...unused.keys()]);
  if (takesMore.positional) frame.locals.set('varargs', new Tuple(positional.slice(parameters.length)));
  if (takesMore.keywords) frame.locals.set('kwargs', new Dict(unused));
  return frame;
}

function refuseExtras({ name, parameters, takesMore }: MacroShape, count: number, [unknown]: readonly string[]): void {
  if (count > parameters.length && !takesMore.positional) {
    throw new ValueError('bad-argument', `The macro '${name}' takes at most ${parameters.length} arguments.`);
  }
  if (unknown === undefined || takesMore.keywords) return;
  const hint = didYouMean(
    unknown,
    parameters.map((parameter) => parameter.name),
  );
  throw new ValueError('bad-argument', `The macro '${name}' has no place for the argument '${unknown}'.`, { hint });
}
