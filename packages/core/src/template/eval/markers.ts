import { TemplateError } from '../../errors/index.js';
import { Undefined, type Value } from '../../values/index.js';
import { finish, refuse } from './finish.js';
import type { Inspector } from './output.js';

export type Marks = 'undefined values' | 'every fault';

/** A result with Ansible's `<< error 1 - ... >>` in place of what could not be rendered. */
export function withMarkers(
  compute: (inspect: Inspector) => Value,
  marks: Marks,
  warn: (message: string) => void,
): Value {
  let count = 0;
  const mark = (reason: string): string => {
    warn(`A template could not be rendered: ${reason}`);
    return `<< error ${++count} - ${reason} >>`;
  };
  const inspect: Inspector = (value) =>
    finish(value, (part) => (part instanceof Undefined ? mark(part.reason) : refuse(part)));
  try {
    return inspect(compute(inspect));
  } catch (error) {
    if (error instanceof TemplateError && (marks === 'every fault' || error.code === 'undefined'))
      return mark(error.message);
    throw error;
  }
}
