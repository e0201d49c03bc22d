import { createHash } from 'node:crypto';
import { Dict, toJson } from '@tsible/core/module';
import { textAt, valueAt, withField } from '../fields.js';

/** As in kubectl, these digits and vowels become consonants, so that the suffix spells no word. */
const SUBSTITUTES: Readonly<Record<string, string>> = { 0: 'g', 1: 'h', 3: 'k', a: 'm', e: 't' };

/** Ends the name of a ConfigMap or Secret with a hash of its content. Any other object keeps its name. */
export function withHashedName(definition: Dict): Dict {
  const [kind, name] = [textAt(definition, 'kind'), textAt(definition, 'metadata', 'name')];
  if (name === undefined || (kind !== 'ConfigMap' && kind !== 'Secret')) return definition;
  const content = Dict.of(['data', valueAt(definition, 'data') ?? ''], ['kind', kind], ['name', name]);
  if (kind === 'Secret') content.set('type', textAt(definition, 'type') ?? '');
  const text = toJson(content, { sortKeys: true, separators: [',', ':'] });
  const digits = createHash('sha256').update(text).digest('hex').slice(0, 10);
  const suffix = Array.from(digits, (digit) => SUBSTITUTES[digit] ?? digit).join('');
  return withField(definition, ['metadata', 'name'], `${name}-${suffix}`);
}
