import type { FileState, PlainObject } from '@tsible/core/module';

/** Larger files are not shown in a diff. It is Ansible's default for `max_diff_size`. */
export const MAX_DIFF_BYTES = 104_448;

/** `content` is absent for a file that is too large to show. */
export interface DiffSide {
  readonly header: string;
  readonly content: Buffer | undefined;
}

/** The diff of a whole file that replaces another. */
export function replacementDiff(before: FileState, after: DiffSide): PlainObject {
  const old =
    before.followed === undefined ? { before: '' } : side({ ...before, header: before.path }, 'before', 'dst');
  return { ...old, ...side(after, 'after', 'src') };
}

function side({ header, content }: DiffSide, key: 'before' | 'after', role: 'dst' | 'src'): PlainObject {
  if (content === undefined || content.length > MAX_DIFF_BYTES) return { [`${role}_larger`]: MAX_DIFF_BYTES };
  if (content.includes(0)) return { [`${role}_binary`]: 1 };
  return { [`${key}_header`]: header, [key]: content.toString() };
}

/** Bytes that are not UTF-8 are shown as replacement characters. */
export function printable(text: string): string {
  return Buffer.from(text).toString();
}
