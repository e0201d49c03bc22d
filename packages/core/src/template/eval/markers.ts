import { type Position, TemplateError } from '../../errors/index.js';
import { Undefined, type Value } from '../../values/index.js';
import { finish, refuse, type Substitute } from './finish.js';
import type { Inspector } from './output.js';

export type Marks = 'undefined values' | 'every fault';

/** A variable whose own template used an undefined value. It can be rendered again to show the rest. */
export class UndefinedVariable extends Undefined {
  constructor(
    { reason, details }: Undefined,
    readonly render: (inspect: Inspector) => Value,
  ) {
    super(reason, details);
  }
}

/** Returns the same undefined value, with one more variable added to the chain that led to it. */
export function reachedThrough(missing: Undefined, name: string, position: Position | undefined): Undefined {
  const details = { ...missing.details, through: [{ name, position }, ...(missing.details.through ?? [])] };
  const plain = new Undefined(missing.reason, details);
  return missing instanceof UndefinedVariable ? new UndefinedVariable(plain, missing.render) : plain;
}

/** A result with Ansible's `<< error 1 - ... >>` in place of what could not be rendered. */
export function withMarkers(
  compute: (inspect: Inspector) => Value,
  marks: Marks,
  warn: (message: string) => void,
): Value {
  let count = 0;
  const marker = (reason: string): string => `<< error ${++count} - ${reason} >>`;
  const mark = (reason: string): string => {
    warn(`A template could not be rendered: ${reason}`);
    return marker(reason);
  };
  const markFault = (error: unknown): string => {
    if (error instanceof TemplateError && (marks === 'every fault' || error.code === 'undefined'))
      return mark(error.message);
    throw error;
  };
  const substitute: Substitute = (part) => {
    if (part instanceof UndefinedVariable) return finish(part.render(inspect), substitute);
    return part instanceof Undefined ? mark(part.reason) : refuse(part);
  };
  const inspect: Inspector = {
    value: (value) => finish(value, substitute),
    fault: (error) => markFault(error) + marker('template potentially truncated'),
  };
  try {
    return inspect.value(compute(inspect));
  } catch (error) {
    return markFault(error);
  }
}
