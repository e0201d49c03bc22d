import { type Raw, Template, Vaulted } from './raw.js';
import { toText } from './repr.js';
import { Dict, type Value } from './value.js';

/** A value as the playbook wrote it, with its templates left as text. */
export function asWritten(raw: Raw, ofVault = (ciphertext: string): string => ciphertext): Value {
  if (raw instanceof Template) return raw.text;
  if (Array.isArray(raw)) return raw.map((item) => asWritten(item, ofVault));
  if (raw instanceof Dict) return new Dict(Array.from(raw, ([key, item]) => [key, asWritten(item, ofVault)]));
  return raw instanceof Vaulted ? ofVault(raw.ciphertext) : (raw as Value);
}

export function writtenText(raw: Raw): string {
  return toText(asWritten(raw));
}
