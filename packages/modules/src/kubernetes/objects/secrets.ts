import { Dict, ModuleError, toText } from '@tsible/core/module';
import { dictAt, textAt, valueAt, withField, withoutField } from '../fields.js';
import { LAST_APPLIED } from './three-way.js';

const SECTIONS = ['data', 'stringData'];
const BASE64 = /^[A-Za-z0-9+/]*={0,2}$/;

export function isSecret(object: Dict): boolean {
  return /^secrets?$/i.test(textAt(object, 'kind') ?? '');
}

/** The server would refuse these too, but it quotes the value when it does. */
export function checkSecret(secret: Dict): void {
  for (const section of SECTIONS) {
    const values = valueAt(secret, section) ?? new Dict();
    if (!(values instanceof Dict)) throw new ModuleError('manifest-invalid', `'${section}' must be a mapping.`);
    for (const [key, value] of values) {
      const refuse = (fault: string, hint: string) =>
        new ModuleError('manifest-invalid', `${section}.${toText(key)} ${fault}.`, { hint });
      if (value !== null && typeof value !== 'string') throw refuse('is not a string', 'Put quotes around it.');
      const encoded = section === 'data' && value !== null ? value.replace(/[\r\n]/g, '') : '';
      if (!BASE64.test(encoded) || encoded.length % 4 !== 0)
        throw refuse('is not base64', "Use the b64encode filter, or put it under 'stringData'.");
    }
  }
}

/** Keeps the keys of a Secret, or of a part of one, and puts `mask` for each value. */
export function maskValues(secret: Dict, mask: string): Dict {
  return SECTIONS.filter((section) => secret.has(section)).reduce(
    (masked, section) =>
      withField(
        masked,
        [section],
        new Dict(
          dictAt(secret, section)
            .keys()
            .map((key) => [key, mask]),
        ),
      ),
    withoutField(secret, LAST_APPLIED),
  );
}

/** A server's complaint may hold a dump of the stored object, an excerpt of the request, or one value. */
export function maskMessage(message: string, secret: Dict): string {
  const values = SECTIONS.flatMap((section) => dictAt(secret, section).values()).filter(
    (value) => typeof value === 'string',
  );
  return values
    .flatMap((value) => [value, Buffer.from(value).toString('base64')])
    .filter((value) => value.length >= 4)
    .reduce(
      (masked, value) => masked.replaceAll(value, '********'),
      message.replace(/, error found in #.*\|\.\.\./s, '').replace(/(?:map\[|&?\{).*[\]}]/s, '(hidden)'),
    );
}
