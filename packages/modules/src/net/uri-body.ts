import { convert, Dict, encodeLossless, ModuleError, toJson, toText, type Value } from '@tsible/core/module';

export const BODY_FORMATS = ['form-urlencoded', 'json', 'raw', 'form-multipart'] as const;

export const FORM_TYPE = 'application/x-www-form-urlencoded';

/** Text is sent as it is in every format. The type is absent for a raw body. */
export function encodeBody(
  body: Value,
  format: (typeof BODY_FORMATS)[number],
): { content: Buffer | undefined; type: string | undefined } {
  if (format === 'form-multipart')
    throw new ModuleError('option-unimplemented', "The body format 'form-multipart' is not implemented.");
  const type = { json: 'application/json', 'form-urlencoded': FORM_TYPE, raw: undefined }[format];
  if (body === null) return { content: undefined, type };
  if (typeof body === 'string') return { content: encodeLossless(body), type };
  if (body instanceof Uint8Array) return { content: Buffer.from(body), type };
  if (format === 'raw' && (body instanceof Dict || Array.isArray(body))) {
    throw new ModuleError('option-invalid', 'A raw body must be text.', {
      hint: 'Set body_format to json or form-urlencoded.',
    });
  }
  return { content: Buffer.from(format === 'form-urlencoded' ? encodeForm(body) : toJson(body)), type };
}

/** A dictionary or a list of pairs. A list as a value repeats its key. */
function encodeForm(body: Value): string {
  const pairs = body instanceof Dict ? [...body] : convert.list(body).map(convert.list);
  const fields = pairs.flatMap((pair) => {
    const key = toText(pair[0] ?? '');
    const values = pair.slice(1, 2).flat();
    return values.filter((one) => one !== null).map((one) => `${quotePlus(key)}=${quotePlus(toText(one))}`);
  });
  return fields.join('&');
}

function quotePlus(text: string): string {
  return new URLSearchParams({ '': text }).toString().slice(1).replaceAll('*', '%2A').replaceAll('%7E', '~');
}
