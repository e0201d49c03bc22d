import { remembered, TextIds } from './text-ids.js';

/** Returns a host's text, perhaps changed. Only texts of the same `scope`, such as one task's diffs, are compared. */
export type Rewrite = (host: string, scope: string, text: string) => string;

interface Scope {
  /** Each distinct text, and how often it occurs. */
  readonly texts: Map<number, { readonly text: string; count: number }>;
  /** The lines that name their own host. */
  readonly own: { readonly host: string; readonly line: string }[];
}

const WORD = /[\p{L}\p{N}]/u;

/**
 * Finds where hosts' texts differ only by each host's own name. `visit` must pass every text to its argument. The
 * returned `rewrite` puts the placeholder into a line only if more hosts then share that line, so a list of all hosts
 * stays as it is.
 */
export function findOwnNames(visit: (see: Rewrite) => void): { placeholder: string; rewrite: Rewrite } {
  const ids = new TextIds();
  const scopes = new Map<string, Scope>();
  visit((host, name, text) => {
    const scope = remembered(scopes, name, (): Scope => ({ texts: new Map(), own: [] }));
    remembered(scope.texts, ids.of(text), () => ({ text, count: 0 })).count++;
    for (const line of linesNaming(host, text)) scope.own.push({ host, line });
    return text;
  });
  const placeholder = unusedPlaceholder([...scopes.values()]);
  const chosen = new Map(Array.from(scopes, ([name, scope]) => [name, chooseLines(scope, placeholder)]));
  const rewrite: Rewrite = (host, scope, text) => {
    const lines = chosen.get(scope)?.get(host);
    if (lines === undefined || !text.includes(host)) return text;
    const general = text
      .split('\n')
      .map((line) => lines.get(line) ?? line)
      .join('\n');
    // Equal results share one string, so that a thousand copies of a large diff are not kept.
    return remembered(scopes.get(scope)?.texts ?? new Map(), ids.of(general), () => ({ text: general, count: 0 })).text;
  };
  return { placeholder, rewrite };
}

/** For each host, the lines to replace and their replacements. */
function chooseLines({ texts, own }: Scope, placeholder: string): Map<string, Map<string, string>> {
  const chosen = new Map<string, Map<string, string>>();
  if (own.length < 2) return chosen;
  const verbatim = new Map(own.map(({ line }) => [line, 0]));
  for (const { text, count } of texts.values())
    for (const line of new Set(text.split('\n').filter((line) => verbatim.has(line))))
      verbatim.set(line, (verbatim.get(line) ?? 0) + count);
  const candidates = own.map(({ host, line }) => ({ host, line, general: replaceWord(line, host, placeholder) }));
  const shared = new Map<string, number>();
  for (const { general } of candidates) shared.set(general, (shared.get(general) ?? 0) + 1);
  for (const { host, line, general } of candidates)
    if ((shared.get(general) ?? 0) > (verbatim.get(line) ?? 0))
      remembered(chosen, host, () => new Map<string, string>()).set(line, general);
  return chosen;
}

function linesNaming(host: string, text: string): Set<string> {
  const lines = new Set<string>();
  for (let at = findWord(text, host, 0); at !== -1; ) {
    const end = text.indexOf('\n', at);
    lines.add(text.slice(text.lastIndexOf('\n', at) + 1, end === -1 ? undefined : end));
    at = end === -1 ? -1 : findWord(text, host, end + 1);
  }
  return lines;
}

function replaceWord(line: string, word: string, replacement: string): string {
  let [result, from] = ['', 0];
  for (let at = findWord(line, word, 0); at !== -1; at = findWord(line, word, from)) {
    result += line.slice(from, at) + replacement;
    from = at + word.length;
  }
  return result + line.slice(from);
}

function findWord(text: string, word: string, from: number): number {
  if (word === '') return -1;
  let at = text.indexOf(word, from);
  while (at !== -1 && WORD.test(text.charAt(at - 1) + text.charAt(at + word.length))) at = text.indexOf(word, at + 1);
  return at;
}

/** A file may hold the usual placeholder as its own text. */
function unusedPlaceholder(scopes: readonly Scope[]): string {
  const used = new Set<string>();
  for (const { texts } of scopes)
    for (const { text } of texts.values()) for (const [found] of text.matchAll(/<host\d*>/g)) used.add(found);
  let placeholder = '<host>';
  for (let number = 2; used.has(placeholder); number++) placeholder = `<host${number}>`;
  return placeholder;
}
