import {
  type Change,
  decodeLossless,
  encodeLossless,
  type FileState,
  type Host,
  type PlainObject,
} from '@tsible/core/module';
import { type AttributeOptions, accountsOf, attributeChanges, detailsOf, WantedAttributes } from './attributes.js';
import { contentOf } from './describe.js';
import { printable } from './diff.js';
import { destinationOf, inPlaceOfLink, planInstall, subjectOf, type WriteOptions } from './write.js';

/** A file of settings on the target, read through any link. */
export class TextFile {
  /** A missing file has the text ''. */
  readonly text: string;
  readonly exists: boolean;

  constructor(
    readonly state: FileState,
    readonly wanted: WantedAttributes,
  ) {
    this.exists = state.followed !== undefined;
    this.text = this.exists || state.denied ? decodeLossless(contentOf(state)) : '';
  }

  static async read(host: Host, path: string, attributes: AttributeOptions = {}): Promise<TextFile> {
    const found = await host.files.inspect([{ ...detailsOf(attributes), ...wholeFile(path) }], accountsOf(attributes));
    return new TextFile(found.files[0], new WantedAttributes(attributes, found, await host.identity()));
  }

  /**
   * The changes that give the file this text and the wanted attributes, and create its directories. Empty if it already
   * has both. Without `follow`, new text replaces a link.
   */
  changesFor(text: string, { follow = true, ...options }: WriteOptions & { readonly follow?: boolean } = {}): Change[] {
    const destination = destinationOf(this.state, true);
    const { path, stat } = destination;
    if (stat && text === this.text)
      return attributeChanges(path, this.wanted.plan(subjectOf({ ...destination, stat })));
    const folders = this.state.missingParents.map((parent): Change => ({ kind: 'make-folder', path: parent }));
    return [
      ...folders,
      planInstall(follow ? destination : inPlaceOfLink(this.state), encodeLossless(text), this.wanted, {
        ...options,
        backupOf: this.state.path,
      }).install,
    ];
  }

  removal(): Change[] {
    return this.exists ? [{ kind: 'remove', path: this.state.path }] : [];
  }

  diff(after: string, header: string = this.state.path): PlainObject {
    return { before_header: header, after_header: header, before: printable(this.text), after: printable(after) };
  }
}

/** The query that a `TextFile` is made from. */
export function wholeFile(path: string): { path: string; follow: true; contentUpTo: number } {
  return { path, follow: true, contentUpTo: Number.POSITIVE_INFINITY };
}

/** Applies the changes unless in check mode, and returns whether there are any. */
export async function applyChanges(
  { host, checkMode }: { readonly host: Host; readonly checkMode: boolean },
  changes: readonly Change[],
): Promise<boolean> {
  if (changes.length > 0 && !checkMode) await host.files.change(changes);
  return changes.length > 0;
}

export function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/\n$/, '').split('\n');
}

export function textOf(lines: readonly string[]): string {
  return lines.map((line) => `${line}\n`).join('');
}
