/** Orders two versions as dpkg does: negative if `a` is the older. */
export function compareVersions(a: string, b: string): number {
  const [left, right] = [splitVersion(a), splitVersion(b)];
  return left.reduce((order, part, index) => order || compareParts(part, right[index] ?? ''), 0);
}

/** The epoch, the upstream version and the revision. */
function splitVersion(version: string): string[] {
  const [, epoch = '', upstream = '', revision = ''] = /^(?:(\d+):)?(.*?)(?:-([^-]*))?$/.exec(version) ?? [];
  return [epoch, upstream, revision];
}

/** Compares alternating runs of non-digits and digits. */
function compareParts(a: string, b: string): number {
  if (a === '' && b === '') return 0;
  const [[textA, numberA, restA], [textB, numberB, restB]] = [firstRuns(a), firstRuns(b)];
  return compareText(textA, textB) || Number(numberA - numberB) || compareParts(restA, restB);
}

function firstRuns(part: string): [string, bigint, string] {
  const [, text = '', digits = '', rest = ''] = /^(\D*)(\d*)(.*)$/s.exec(part) ?? [];
  return [text, BigInt(digits), rest];
}

function compareText(a: string, b: string): number {
  for (let index = 0; index < Math.max(a.length, b.length); index++) {
    const order = weight(a[index]) - weight(b[index]);
    if (order !== 0) return order;
  }
  return 0;
}

/** A tilde sorts before the end, and letters before other characters. */
function weight(character: string | undefined): number {
  if (character === undefined) return 0;
  if (character === '~') return -1;
  return character.charCodeAt(0) + (/[A-Za-z]/.test(character) ? 0 : 256);
}
