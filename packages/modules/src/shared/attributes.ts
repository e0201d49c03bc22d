import {
  type AccountIds,
  type AccountQuery,
  type Attributes,
  type Change,
  type DetailQuery,
  type Details,
  type FileStat,
  type Identity,
  ModuleError,
  type ParamValues,
  type Plain,
  param,
} from '@tsible/core/module';
import { flagChanges } from './flags.js';
import { DEFAULT_PART, resolveLabel, splitLabel } from './label.js';
import { formatMode, type ModeRule, parseMode } from './mode.js';

/** The options of every module that makes or edits a file. */
export const attributeParams = {
  mode: param.raw(),
  owner: param.str(),
  group: param.str(),
  seuser: param.str(),
  serole: param.str(),
  setype: param.str(),
  selevel: param.str(),
  attributes: param.str({ aliases: ['attr'] }),
  unsafe_writes: param.bool({ default: false }),
};

export type AttributeOptions = Partial<ParamValues<typeof attributeParams>>;

/** A path's current attributes, or those that it would have just after creation. */
export type Subject = Pick<FileStat, 'kind' | 'mode' | 'uid' | 'gid' | 'label'> & Partial<Details>;

export interface AttributePlan {
  readonly changed: boolean;
  /** The attributes that differ. */
  readonly change: Attributes;
  /**
   * All attributes that the task asks for. A new file gets all of them, since its initial attributes are only
   * predicted.
   */
  readonly all: Attributes;
  /** The path's final mode. */
  readonly mode: number;
  /** The two sides of the diff. */
  readonly before: Readonly<Record<string, Plain>>;
  readonly after: Readonly<Record<string, Plain>>;
}

const NUMERIC = /^\d+$/;

/** The names that `inspect` must turn into ids. */
export function accountsOf({ owner, group }: AttributeOptions): AccountQuery {
  const name = (given: string | undefined) => (given === undefined || NUMERIC.test(given) ? undefined : given);
  return { owner: name(owner), group: name(group) };
}

/** What else `inspect` must read of a path to compare it with the options. */
export function detailsOf({ attributes, seuser, serole, setype, selevel }: AttributeOptions): DetailQuery {
  return { flags: attributes !== undefined, defaultLabel: [seuser, serole, setype, selevel].includes(DEFAULT_PART) };
}

/** A task's attribute options, with all that is needed to compare them with a path. */
export class WantedAttributes {
  readonly #mode: ModeRule | undefined;

  constructor(
    private readonly options: AttributeOptions,
    private readonly ids: AccountIds,
    private readonly identity: Identity,
  ) {
    this.#mode = parseMode(options.mode);
  }

  with(options: AttributeOptions): WantedAttributes {
    return new WantedAttributes({ ...this.options, ...options }, this.ids, this.identity);
  }

  get namesUnknownAccount(): boolean {
    const { owner, group } = accountsOf(this.options);
    return (owner !== undefined && this.ids.uid === undefined) || (group !== undefined && this.ids.gid === undefined);
  }

  /** The attributes that the kernel gives a new path. In a setgid directory it inherits that directory's group. */
  fresh(kind: 'file' | 'directory' | 'link', parent?: Pick<FileStat, 'mode' | 'gid'>): Subject {
    const { uid, gid, umask } = this.identity;
    const setgid = (parent?.mode ?? 0) & 0o2000;
    const mode = kind === 'directory' ? (0o777 & ~umask) | setgid : 0o666 & ~umask;
    return { kind, mode, uid, gid: parent && setgid ? parent.gid : gid, label: undefined };
  }

  /** Fails for an owner or a group that does not exist. */
  plan(subject: Subject): AttributePlan {
    const { owner, group, seuser, serole, setype, selevel, attributes } = this.options;
    const isLink = subject.kind === 'link';
    const uid = idOf(owner, this.ids.uid, 'chown failed: failed to look up user');
    const gid = idOf(group, this.ids.gid, 'chgrp failed: failed to look up group');
    const isGivenAway = (uid ?? subject.uid) !== subject.uid || (gid ?? subject.gid) !== subject.gid;
    const kept = isGivenAway && subject.kind === 'file' ? withoutSetuid(subject.mode) : subject.mode;
    const base = { mode: kept, isDirectory: subject.kind === 'directory', umask: this.identity.umask };
    const mode = isLink ? undefined : this.#mode?.(base);
    const wantedLabel = { user: seuser, role: serole, type: setype, range: selevel };
    const label = resolveLabel(wantedLabel, subject.label, subject.defaultLabel);
    const flags = attributes === undefined || isLink ? [] : flagChanges(attributes, subject.flags ?? '');

    const [before, after]: [Record<string, Plain>, Record<string, Plain>] = [{}, {}];
    const differs = (key: string, current: Plain, wanted: Plain | undefined): boolean => {
      if (wanted === undefined || String(wanted) === String(current)) return false;
      [before[key], after[key]] = [current, wanted];
      return true;
    };
    const [newOwner, newGroup] = [differs('owner', subject.uid, uid), differs('group', subject.gid, gid)];
    const newMode = differs('mode', formatMode(subject.mode), mode === undefined ? undefined : formatMode(mode));
    const losesSetuid = (newOwner || newGroup) && (subject.mode & 0o6000) !== 0;
    const change = {
      uid: newOwner ? uid : undefined,
      gid: newGroup ? gid : undefined,
      mode: newMode || losesSetuid ? mode : undefined,
      label: differs('secontext', splitLabel(subject.label ?? ''), label.after) ? label.parts : undefined,
      flags,
    };
    if (flags.length > 0)
      differs('attributes', subject.flags ?? '', `${/^[-+=]/.test(attributes ?? '') ? '' : '='}${attributes}`);
    const all = { uid, gid, mode, label: label.parts, flags };
    return { changed: Object.keys(after).length > 0, change, all, mode: mode ?? kept, before, after };
  }
}

/** The mode after a change of owner or group, for which the kernel clears setuid and setgid. */
function withoutSetuid(mode: number): number {
  return mode & ~((mode & 0o010) === 0 ? 0o4000 : 0o6000);
}

function idOf(given: string | undefined, found: number | undefined, complaint: string): number | undefined {
  if (given === undefined) return undefined;
  if (NUMERIC.test(given)) return Number(given);
  if (found === undefined) throw new ModuleError('account-unknown', `${complaint} ${given}`);
  return found;
}

/** The change that a plan needs, if any. */
export function attributeChanges(path: string, { changed, change }: AttributePlan): Change[] {
  return changed ? [{ kind: 'set', paths: [path], attributes: change }] : [];
}

/** Merges identical attribute changes, so that one process serves many paths. They come after all other changes. */
export function mergeAttributeChanges(changes: readonly Change[]): Change[] {
  const alike = new Map<string, { kind: 'set'; paths: string[]; attributes: Attributes }>();
  for (const change of changes) {
    if (change.kind !== 'set') continue;
    const key = JSON.stringify(change.attributes);
    const merged = alike.get(key) ?? { ...change, paths: [] };
    merged.paths.push(...change.paths);
    alike.set(key, merged);
  }
  return [...changes.filter(({ kind }) => kind !== 'set'), ...alike.values()];
}
