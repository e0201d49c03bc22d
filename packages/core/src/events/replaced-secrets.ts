import { STARS } from '../secrets/index.js';
import { Dict, type Value } from '../values/index.js';

/**
 * Masks the old secret in a diff whose new secret is masked. The run does not know an old password, but if a new line
 * has a secret after `password = `, an old line with the same prefix had one too.
 */
export function withoutReplacedSecrets(diff: Value): Value {
  if (Array.isArray(diff)) return diff.map(withoutReplacedSecrets);
  if (!(diff instanceof Dict)) return diff;
  const [before, after] = [diff.get('before'), diff.get('after')];
  if (typeof before !== 'string' || typeof after !== 'string' || !after.includes(STARS)) return diff;
  const newLines = new Set(after.split('\n'));
  /** Maps the text before each secret to the text after it. */
  const endings = new Map<string, string>();
  for (const line of newLines) {
    const lead = line.slice(0, Math.max(0, line.indexOf(STARS)));
    if (/\p{L}/u.test(lead)) endings.set(lead, line.slice(line.lastIndexOf(STARS) + STARS.length));
  }
  const lengths = [...new Set(Array.from(endings.keys(), ({ length }) => length))].sort((a, b) => b - a);
  const masked = before.split('\n').map((line) => {
    const length = newLines.has(line) ? undefined : lengths.find((one) => endings.has(line.slice(0, one)));
    if (length === undefined || line.startsWith(STARS, length)) return line;
    const ending = endings.get(line.slice(0, length)) ?? '';
    const kept = line.slice(length).endsWith(ending) ? ending : '';
    // Without "(old)", the two lines would be identical and the diff would hide the change.
    return line.length === length + kept.length ? line : `${line.slice(0, length)}${STARS} (old)${kept}`;
  });
  return new Dict(diff).set('before', masked.join('\n'));
}
