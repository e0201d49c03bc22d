import type { Identity, PlainObject, Survey, SurveyRequest } from '@tsible/core/module';

export interface GatherOptions {
  readonly identity: Identity;
  readonly factPath: string;
  readonly timeout: number;
  warn(message: string): void;
}

/** One group of facts. It declares what to read on the target, and computes the facts from that on the controller. */
export interface Collector {
  /** Its name in `gather_subset`. */
  readonly name: string;
  /** Other names that select it. */
  readonly provides?: readonly string[];
  /** Collectors that run whenever it does. It may use what they read. */
  readonly requires?: readonly string[];
  /** What its facts' names start with, if not `ansible_`. */
  readonly prefix?: string;
  /** Whether it is part of `min`. */
  readonly minimal: boolean;
  needs(options: GatherOptions): SurveyRequest;
  /** The facts, without their prefix. */
  collect(survey: Survey, options: GatherOptions): PlainObject;
}

/** A file's text without the space around it; absent if the file is missing or blank. */
export function contentOf({ files }: Pick<Survey, 'files'>, path: string): string | undefined {
  return files.get(path)?.trim() || undefined;
}

export function wordsOf(text: string | undefined): string[] {
  return text?.match(/\S+/g) ?? [];
}

/** The names directly under a folder, among some paths. */
export function namesUnder(folder: string, paths: Iterable<string>): string[] {
  const below = [...paths].filter((path) => path.startsWith(`${folder}/`));
  return [...new Set(below.map((path) => path.slice(folder.length + 1).replace(/\/.*/s, '')))];
}

/** The `KEY=value` lines of a file such as os-release. */
export function parseAssignments(text: string | undefined): Readonly<Record<string, string | undefined>> {
  const lines = (text ?? '').matchAll(/^\s*(\w+)=(["']?)(.*?)\2[ \t\r]*$/gm);
  return Object.fromEntries(Array.from(lines, ([, key, , value = '']) => [key, value.replace(/\\(["$`\\])/g, '$1')]));
}

/** Splits the output of a probe that has `forEach`. */
export function outputByName(output = ''): Map<string, string> {
  const pieces = output.split(/\n==> (.*) <==\n/);
  return new Map(pieces.flatMap((name, at) => (at % 2 === 1 ? [[name, pieces[at + 1] ?? '']] : [])));
}
