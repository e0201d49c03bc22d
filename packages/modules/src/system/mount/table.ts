import { linesOf, textOf } from '../../shared/text-file.js';

/** A line of fstab or of /proc/mounts. */
export interface MountEntry {
  readonly src: string;
  readonly name: string;
  readonly fstype: string;
  readonly opts: string;
  readonly dump: string;
  readonly passno: string;
}

export function unescapeField(field: string): string {
  return field.replace(/\\([0-3][0-7]{2})/g, (_, octal: string) => String.fromCharCode(Number.parseInt(octal, 8)));
}

export function parseEntry(line: string): MountEntry | undefined {
  const fields = line
    .replace(/(?:^|\s)#.*/s, '')
    .trim()
    .split(/\s+/);
  const [src = '', name = '', fstype = '', opts, dump = '0', passno = '0'] = fields.map(unescapeField);
  return opts === undefined || fields.length > 6 ? undefined : { src, name, fstype, opts, dump, passno };
}

function formatEntry({ src, name, fstype, opts, dump, passno }: MountEntry): string {
  const escaped = (field: string): string =>
    field.replace(/[\\ &\t\n\r]|^#/g, (found) => `\\${found.charCodeAt(0).toString(8).padStart(3, '0')}`);
  return [src, name, fstype, opts, dump, passno].map(escaped).join(' ');
}

/** Swap areas share a name, `none` or `swap`, so their source tells them apart. */
function isFor(found: MountEntry | undefined, name: string, src: string | undefined): found is MountEntry {
  return (
    found?.name === name &&
    !(found.fstype === 'swap' && ['none', 'swap'].includes(name) && src !== undefined && found.src !== src)
  );
}

export function findEntry(text: string, name: string): MountEntry | undefined {
  return linesOf(text)
    .map(parseEntry)
    .findLast((found) => found?.name === name);
}

/** Returns the text unchanged if it already has the entry. */
export function withEntry(text: string, entry: MountEntry): string {
  const [lines, wanted] = [linesOf(text), formatEntry(entry)];
  if (!lines.some((line) => isFor(parseEntry(line), entry.name, entry.src))) return textOf([...lines, wanted]);
  const edited = lines.map((line) => {
    const found = parseEntry(line);
    if (!isFor(found, entry.name, entry.src)) return line;
    return formatEntry(found) === wanted && line.trim().split(/\s+/).length >= 6 ? line : wanted;
  });
  return textOf(edited) === textOf(lines) ? text : textOf(edited);
}

export function withoutEntry(text: string, name: string, src: string | undefined): string {
  const lines = linesOf(text);
  const bare = name.replace(/(?<=.)\/+$/, '');
  const kept = lines.filter(
    (line) => ![name, bare, `${bare}/`].some((spelling) => isFor(parseEntry(line), spelling, src)),
  );
  return kept.length === lines.length ? text : textOf(kept);
}
