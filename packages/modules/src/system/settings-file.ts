import { type Change, decodeLossless, encodeLossless, type Host, type PlainObject } from '@tsible/core/module';
import { WantedAttributes } from '../shared/attributes.js';
import { contentOf } from '../shared/describe.js';
import { printable } from '../shared/diff.js';
import { destinationOf, planInstall } from '../shared/write.js';

export interface Edit {
  readonly path: string;
  /** A missing file has the text ''. */
  apply(text: string): string;
}

/** Replaces the file whole, through any link, and returns the diff. It reads the file again, since another task may have edited it. */
export function rewrite(host: Host, { path, apply }: Edit, checkMode: boolean): Promise<PlainObject> {
  return host.inTurn(path, async () => {
    const found = await host.files.inspect([{ path, follow: true, contentUpTo: Number.POSITIVE_INFINITY }]);
    const [file] = found.files;
    const before = file.followed || file.denied ? decodeLossless(contentOf(file)) : '';
    const after = apply(before);
    if (!checkMode) {
      const attributes = new WantedAttributes({}, found, await host.identity());
      const { install } = planInstall(destinationOf(file, true), encodeLossless(after), attributes, {});
      const folders = file.missingParents.map((parent): Change => ({ kind: 'make-folder', path: parent }));
      await host.files.change([...folders, install]);
    }
    return { before_header: path, after_header: path, before: printable(before), after: printable(after) };
  });
}

export function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/\n$/, '').split('\n');
}
