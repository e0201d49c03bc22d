import { regex } from '@tsible/core/module';
import { Lines, terminated, withoutEnd } from './lines.js';

/** How a task selects lines: by `regexp`, or else by `search_string`, or else by the whole `line`. */
export interface LineSearch {
  readonly regexp?: string | undefined;
  readonly search_string?: string | undefined;
  readonly line?: string | undefined;
}

export interface LinePlacement extends LineSearch {
  readonly line: string;
  readonly insertafter?: string | undefined;
  readonly insertbefore?: string | undefined;
  readonly backrefs?: boolean;
  readonly firstmatch?: boolean;
}

export function removeLines(text: string, search: LineSearch): { text: string; found: number } {
  const lines = new Lines(text);
  const isMeant = matcherOf(search) ?? ((line: string) => withoutEnd(line) === search.line);
  const found = lines.all().flatMap((line, at) => (isMeant(line) ? at : []));
  for (const at of found.toReversed()) lines.splice(at, 1, []);
  return { text: lines.toString(), found: found.length };
}

export function ensureLine(text: string, placement: LinePlacement): { text: string; message: string } {
  const { line, regexp, backrefs, firstmatch } = placement;
  const lines = new Lines(text);
  const all = lines.all();
  const find = (test: (line: string) => boolean): number =>
    firstmatch ? all.findIndex(test) : all.findLastIndex(test);
  const matcher = matcherOf(placement);
  const matched = matcher ? find(matcher) : -1;
  const anchor = anchorOf(placement);
  const anchored = anchor ? find((one) => withoutEnd(one) !== line && anchor(one)) : -1;
  // With `firstmatch`, Ansible looks for the line itself no further than the line after the anchor.
  const searched = firstmatch && anchored >= 0 ? all.slice(0, anchored + (placement.insertafter ? 2 : 1)) : all;
  const existing = matched >= 0 ? matched : searched.findLastIndex((one) => withoutEnd(one) === line);
  if (existing >= 0) {
    const match = backrefs && regexp !== undefined ? regex(regexp).search(all[existing] ?? '') : undefined;
    lines.splice(existing, 1, [terminated(match ? match.expand(line) : line)]);
  } else if (!backrefs) lines.splice(insertionPoint(placement, anchored, lines.length), 0, [`${line}\n`]);
  const edited = lines.toString();
  return { text: edited, message: edited === text ? '' : existing >= 0 ? 'line replaced' : 'line added' };
}

function matcherOf({ regexp, search_string: text }: LineSearch): ((line: string) => boolean) | undefined {
  if (regexp === undefined) return text === undefined ? undefined : (line) => line.includes(text);
  const pattern = regex(regexp);
  return (line) => pattern.search(line) !== undefined;
}

function anchorOf({ insertafter, insertbefore }: LinePlacement): ((line: string) => boolean) | undefined {
  const anchor = insertafter === 'EOF' ? undefined : (insertafter ?? insertbefore);
  return anchor === 'BOF' ? undefined : matcherOf({ regexp: anchor });
}

function insertionPoint({ insertafter, insertbefore }: LinePlacement, anchored: number, end: number): number {
  if (insertafter === 'BOF' || insertbefore === 'BOF') return 0;
  if (anchored < 0) return end;
  return insertafter === undefined ? anchored : anchored + 1;
}
