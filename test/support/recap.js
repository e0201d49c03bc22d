/** The counts under PLAY RECAP, by host: `{ h1: { ok: 18, changed: 0, ... } }`. */
export function parseRecap(output) {
  const lines = (output.split('PLAY RECAP')[1] ?? '').matchAll(/^(\S+) +: (ok=.*)$/gm);
  const counts = (text) =>
    Object.fromEntries(Array.from(text.matchAll(/(\w+)=(\d+)/g), ([, key, n]) => [key, Number(n)]));
  return Object.fromEntries(Array.from(lines, ([, host, text]) => [host, counts(text)]));
}
