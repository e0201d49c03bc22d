import { invalidOption } from '../../shared/options.js';

/** The comment that names the job on the next line. */
const MARK = '#Ansible: ';

export function jobNames(lines: readonly string[]): string[] {
  return lines.flatMap((line) => (line.startsWith(MARK) ? line.slice(MARK.length) : []));
}

export function variableNames(lines: readonly string[]): string[] {
  return lines.flatMap((line) => (/^\S+=/.test(line) ? line.slice(0, line.indexOf('=')) : []));
}

/** Without a `job`, the entry is removed. An existing identical job without a name is given this name. */
export function withJob(lines: readonly string[], name: string, job: string | undefined): string[] {
  const mark = MARK + name;
  const entry = job === undefined ? [] : [mark, job];
  if (lines.includes(mark))
    return lines.flatMap((line, at) => (line === mark ? entry : lines[at - 1] === mark ? [] : line));
  const unnamed = lines.findIndex((line, at) => line === job && !lines[at - 1]?.startsWith(MARK));
  return unnamed < 0 ? [...lines, ...entry] : lines.toSpliced(unnamed, 0, mark);
}

interface Placement {
  readonly insertafter: string | undefined;
  readonly insertbefore: string | undefined;
}

/** Without a `value`, the variable is removed. A new one goes first, unless `place` says otherwise. */
export function withVariable(
  lines: readonly string[],
  name: string,
  value: string | undefined,
  place: Placement,
): string[] {
  const entry = value === undefined ? [] : [`${name}="${value}"`];
  const defines = (variable: string) => (line: string) => line.startsWith(`${variable}=`);
  if (value === undefined || lines.some(defines(name)))
    return lines.flatMap((line) => (defines(name)(line) ? entry : line));
  const neighbour = place.insertafter || place.insertbefore;
  const at = neighbour ? lines.findIndex(defines(neighbour)) : 0;
  if (at < 0) throw invalidOption(`Variable named '${neighbour}' not found.`);
  return lines.toSpliced(place.insertafter ? at + 1 : at, 0, ...entry);
}
