import type { Value } from '../../values/index.js';
import { Attributes } from '../python/objects.js';
import { unpack, wrongType } from '../python/sequences.js';
import type { Target } from '../syntax/tree.js';
import type { Frame } from './frame.js';

export function assign(target: Target, value: Value, frame: Frame): void {
  if (target.kind === 'name') {
    frame.locals.set(target.name, value);
  } else if (target.kind === 'tuple') {
    const values = unpack(value, target.items.length);
    for (const [index, item] of target.items.entries()) assign(item, values[index] ?? null, frame);
  } else {
    const namespace = frame.get(target.namespace, frame.evaluation.offset);
    if (!(namespace instanceof Attributes && namespace.typeName === 'Namespace')) {
      throw wrongType(
        namespace,
        `Only a namespace() has attributes that can be set, and '${target.namespace}' is none.`,
      );
    }
    namespace.members.set(target.name, value);
  }
}
