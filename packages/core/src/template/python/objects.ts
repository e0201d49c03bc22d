import { TemplateObject, Tuple, Undefined, type Value } from '../../values/index.js';
import type { Arguments, CallContext } from '../call.js';

/** A function, a bound method or a macro. */
export class Callable extends TemplateObject {
  readonly typeName: string = 'function';

  constructor(readonly call: (args: Arguments, context: CallContext) => Value) {
    super();
  }

  attribute(_name: string): Value | undefined {
    return undefined;
  }
}

/** An object that is nothing but its attributes: an imported template, a cycler, a namespace. */
export class Attributes extends TemplateObject {
  constructor(
    readonly typeName: string,
    readonly members: Map<string, Value>,
  ) {
    super();
  }

  attribute(name: string): Value | undefined {
    return this.members.get(name);
  }
}

/** Text that is known to be safe in HTML. It lives only from one filter to the next. */
export class Markup extends TemplateObject {
  readonly typeName = 'Markup';

  constructor(readonly html: string) {
    super();
  }

  attribute(): undefined {
    return undefined;
  }

  override text(): string {
    return this.html;
  }
}

export function withoutMarkup(value: Value): Value {
  return value instanceof Markup ? value.html : value;
}

export class NamedTuple extends Tuple {
  constructor(
    readonly names: readonly string[],
    items: readonly Value[],
  ) {
    super(items);
  }
}

class Nothing extends TemplateObject {
  readonly typeName = 'Undefined';

  attribute(): undefined {
    return undefined;
  }

  override text(): string {
    return '';
  }

  override isTruthy(): boolean {
    return false;
  }

  override toData(): Value {
    return '';
  }
}

/** The value of `a if b` when `b` is false. It is not defined, yet it prints as empty text and has no items. */
export const NOTHING: TemplateObject = new Nothing();

export function isDefined(value: Value): boolean {
  return !(value instanceof Undefined) && value !== NOTHING;
}
