/** A line of an authorized_keys file. */
export interface AuthorizedKey {
  readonly options: readonly string[];
  readonly type: string;
  readonly blob: string;
  readonly comment: string;
}

const KEY_LINE =
  /^\s*(?!#)(?:((?:[^\s"]|"(?:[^"\\]|\\.)*")+)\s+)??((?:sk-|ssh-|ecdsa-|rsa-|webauthn-)\S+)\s+(\S+)(.*)$/s;

export function parseKey(line: string): AuthorizedKey | undefined {
  const [, options = '', type = '', blob, comment = ''] = KEY_LINE.exec(line) ?? [];
  return blob === undefined
    ? undefined
    : { options: splitOptions(options), type, blob, comment: comment.trim().replace(/\s+/g, ' ') };
}

export function splitOptions(text: string): string[] {
  return (text.match(/(?:[^,"]|"(?:[^"\\]|\\.)*")+/g) ?? []).map((option) => option.trim());
}

export function formatKey({ options, type, blob, comment }: AuthorizedKey): string {
  return `${options.length > 0 ? `${options.join(',')} ` : ''}${type} ${blob} ${comment}`;
}

function isSame(a: AuthorizedKey | undefined, b: AuthorizedKey): boolean {
  const sorted = (key: AuthorizedKey): string => formatKey({ ...key, options: key.options.toSorted() });
  return a !== undefined && sorted(a) === sorted(b);
}

/** A key whose options or comment differ moves to the end. With `exclusive`, all other lines are removed. */
export function withKeys(lines: readonly string[], keys: readonly AuthorizedKey[], exclusive: boolean): string[] {
  const wanted = new Map(keys.map((key) => [key.blob, key]));
  const kept = lines.filter((line) => {
    const found = parseKey(line);
    const key = found && wanted.get(found.blob);
    return key ? isSame(found, key) : !exclusive;
  });
  const present = new Set(kept.map((line) => parseKey(line)?.blob));
  return [...kept, ...[...wanted.values()].filter(({ blob }) => !present.has(blob)).map(formatKey)];
}

export function withoutKeys(lines: readonly string[], keys: readonly AuthorizedKey[]): string[] {
  const blobs = new Set<string | undefined>(keys.map(({ blob }) => blob));
  return lines.filter((line) => !blobs.has(parseKey(line)?.blob));
}
