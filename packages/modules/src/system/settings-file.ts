import type { Host, PlainObject } from '@tsible/core/module';
import { applyChanges, TextFile } from '../shared/text-file.js';

export interface Edit {
  readonly path: string;
  /** A missing file has the text ''. */
  apply(text: string): string;
}

/** Replaces the file whole, through any link, and returns the diff. It reads the file again, since another task may have edited it. */
export function rewrite(host: Host, { path, apply }: Edit, checkMode: boolean): Promise<PlainObject> {
  return host.withLock(path, async () => {
    const file = await TextFile.read(host, path);
    const after = apply(file.text);
    await applyChanges({ host, checkMode }, file.changesFor(after));
    return file.diff(after);
  });
}
