// Finds the `!vault` value that an expression only refers to. Text that it has worked on is no longer one.
import { Dict, type Value, type Vaulted } from '../../values/index.js';
import type { Expr } from '../syntax/tree.js';
import type { Unit } from './compiler.js';
import type { Frame } from './frame.js';
import { vaultAt } from './kept-vaults.js';

const PASSES_TEXT_ON = /^(?:ansible\.builtin\.)?(?:d|default|mandatory)$/;

/** `value` is what the expression has just given in this frame. */
export function referredVault(node: Expr, value: Value, frame: Frame, unit: Unit): Vaulted | undefined {
  const { render } = frame.evaluation;
  if (typeof value !== 'string' || !render.decrypted.includes(value)) return undefined;
  const memberOf = (object: Expr, key: Value): Vaulted | undefined => {
    const container = isPath(object) ? unit.expression(object)(frame) : null;
    if (container instanceof Dict) return vaultAt(container, key, container.get(key) === value ? value : null);
    return Array.isArray(container) ? vaultAt(container, key, value) : undefined;
  };
  switch (node.kind) {
    case 'name': {
      const vault = frame.isLocal(node.name) ? undefined : render.vaultOf(frame.evaluation.scope.get(node.name));
      return vault?.decrypt() === value ? vault : undefined;
    }
    case 'attribute':
      return memberOf(node.object, node.name);
    case 'item':
      return isPath(node.key) ? memberOf(node.object, unit.expression(node.key)(frame)) : undefined;
    case 'filter':
      if (!PASSES_TEXT_ON.test(node.name)) return undefined;
      return [node.input, ...node.args.positional.slice(0, 1)]
        .map((operand) => referredVault(operand, value, frame, unit))
        .find((vault) => vault !== undefined);
    default:
      return undefined;
  }
}

/** Such an expression can be evaluated a second time, with the same result and no effect. */
function isPath(node: Expr): boolean {
  if (node.kind === 'attribute') return isPath(node.object);
  if (node.kind === 'item') return isPath(node.object) && isPath(node.key);
  return node.kind === 'name' || node.kind === 'literal';
}
