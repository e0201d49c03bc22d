import { ValueError } from '../../errors/index.js';
import { equals, isTruthy, Undefined, type Value } from '../../values/index.js';
import type { Arguments } from '../call.js';
import { Callable } from '../python/objects.js';
import { iterate } from '../python/sequences.js';
import type { Node } from '../syntax/tree.js';
import { assign } from './assign.js';
import type { Unit } from './compiler.js';
import type { Execute, Frame } from './frame.js';
import { capture } from './macros.js';
import type { Output } from './output.js';

/** The `loop` variable. Calling it recurses. */
class Loop extends Callable {
  override readonly typeName = 'LoopContext';
  index = 0;
  #lastSeen: Value[] | undefined;

  constructor(
    readonly items: readonly Value[],
    readonly depth: number,
    recurse: (items: Value) => Value,
  ) {
    super(({ positional: [inner = null] }) => recurse(inner));
  }

  override attribute(name: string): Value | undefined {
    const { index, items } = this;
    switch (name) {
      case 'index':
        return index + 1;
      case 'index0':
        return index;
      case 'revindex':
        return items.length - index;
      case 'revindex0':
        return items.length - index - 1;
      case 'first':
        return index === 0;
      case 'last':
        return index === items.length - 1;
      case 'length':
        return items.length;
      case 'depth':
        return this.depth + 1;
      case 'depth0':
        return this.depth;
      case 'previtem':
        return this.#neighbour(index - 1, 'previous');
      case 'nextitem':
        return this.#neighbour(index + 1, 'next');
      case 'cycle':
        return new Callable(({ positional }) => positional[index % positional.length] ?? null);
      case 'changed':
        return new Callable((args) => this.#changed(args));
      default:
        return undefined;
    }
  }

  #neighbour(index: number, which: string): Value {
    const item = this.items[index];
    return item === undefined ? new Undefined(`there is no ${which} item`) : item;
  }

  #changed({ positional }: Arguments): boolean {
    const before = this.#lastSeen;
    this.#lastSeen = [...positional];
    return before === undefined || !equals(before, this.#lastSeen);
  }
}

export function compileFor(node: Node<'for'>, unit: Unit): Execute {
  const source = unit.expression(node.items);
  const filter = node.filter && unit.expression(node.filter);
  const [body, otherwise] = [unit.with({ inLoop: true }).body(node.body), unit.body(node.otherwise)];

  function frameFor(item: Value, outer: Frame): Frame {
    const frame = outer.child();
    frame.evaluation.offset = node.offset;
    assign(node.target, item, frame);
    return frame;
  }

  function run(value: Value, depth: number, frame: Frame, output: Output): ReturnType<Execute> {
    frame.evaluation.offset = node.items.offset;
    const all = iterate(value);
    frame.evaluation.render.limits.loop(all.length);
    const items = filter === undefined ? all : all.filter((item) => isTruthy(filter(frameFor(item, frame))));
    if (items.length === 0) return otherwise(frame.child(), output);
    const loop = new Loop(items, depth, (inner) => {
      if (!node.recursive) throw new ValueError('not-recursive', "Only a loop marked 'recursive' can be called.");
      return capture((_, captured) => run(inner, depth + 1, frame, captured), frame);
    });
    for (const item of items) {
      const pass = frameFor(item, frame);
      pass.locals.set('loop', loop);
      if (body(pass, output) === 'break') break;
      loop.index++;
    }
    return undefined;
  }

  return (frame, output) => run(source(frame), 0, frame, output);
}
