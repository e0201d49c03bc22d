import { type Dict, ModuleError } from '@tsible/core/module';
import { dictAt, textAt } from '../fields.js';

const REQUIREMENT = /^(?:(!?)\s*([\w./-]+)|([\w./-]+)\s*(?:(==?|!=)\s*([\w.-]*)|\s(in|notin)\s*\(([^()]*)\)))$/;

/** Whether a manifest's labels meet every selector, such as `app=web`, `tier in (a, b)` or `!canary`. */
export function matchesLabels(object: Dict, selectors: readonly string[]): boolean {
  const labels = dictAt(object, 'metadata', 'labels');
  const requirements = selectors.join(',').split(/,(?![^()]*\))/);
  return selectors.length === 0 || requirements.every((requirement) => meets(labels, requirement.trim()));
}

function meets(labels: Dict, requirement: string): boolean {
  const match = REQUIREMENT.exec(requirement);
  if (match === null) throw new ModuleError('option-invalid', `'${requirement}' is not a label selector.`);
  const [, not, bareKey, key = '', equality, value, membership, values] = match;
  if (bareKey !== undefined) return labels.has(bareKey) === (not === '');
  const allowed = (value ?? values ?? '').split(',').map((item) => item.trim());
  const isAmong = labels.has(key) && allowed.includes(textAt(labels, key) ?? '');
  return isAmong !== (equality === '!=' || membership === 'notin');
}
