import { posix } from 'node:path';
import type { Change, FileStat, Value } from '@tsible/core/module';
import type { WantedAttributes } from '../../shared/attributes.js';
import { planFolders } from '../../shared/folders.js';
import { folderAttributes } from './place.js';

type Parent = Pick<FileStat, 'mode' | 'gid'>;

const SETGID = 0o2000;

/** Plans the folders that a copied tree lacks, parents first. Names are below the tree's root, which is `.`. */
export class NewFolders {
  /**
   * Applied after all other changes. Until then each directory stays writable, and passes on its group as a new one
   * would.
   */
  readonly finalModes: Change[] = [];
  readonly #known = new Map<string, Parent | undefined>();

  /** `outer` is the root, or else the nearest folder above it. */
  constructor(
    private readonly wanted: WantedAttributes,
    private readonly directoryMode: Value | undefined,
    outer: Parent | undefined,
  ) {
    this.#known.set('.', outer);
  }

  found(name: string, stat: Parent): void {
    this.#known.set(name, stat);
  }

  parentOf(name: string): Parent | undefined {
    return this.#known.get(posix.dirname(name));
  }

  /** With `mode`, that is the directory's final mode instead of `directory_mode`. */
  make(path: string, name: string, mode: number | undefined): Change[] {
    const parent = this.parentOf(name);
    this.#known.set(name, parent);
    const interim = mode === undefined ? undefined : (mode & 0o777) | 0o700 | ((parent?.mode ?? 0) & SETGID);
    if (mode !== interim) this.finalModes.unshift({ kind: 'set', paths: [path], attributes: { mode } });
    return planFolders([path], folderAttributes(this.wanted, interim ?? this.directoryMode), parent).changes;
  }
}
