import type { Host, HostPlan } from '@tsible/core/module';
import { type GroupEntry, parseGroups, readAccounts, records, toAccount, toShadow } from '../records.js';
import type { Group, User } from './entries.js';
import { withPlanned } from './overlay.js';
import readTablesScript from './read-tables.sh';

/** What a tool looks up beyond the account files, since a directory service may know it. */
export interface Keys {
  readonly uid: string | undefined;
  readonly groups: readonly string[];
}

/** The account files as they will be when a tool runs. Each change to them is recorded in the plan. */
export class Tables {
  readonly #users: Map<string, User>;
  readonly #groups: Map<string, Group>;
  readonly #directoryUids: readonly number[];
  readonly #directoryGroups: readonly GroupEntry[];

  /** Resolves to undefined if the host lacks the program. */
  static async read(
    host: Host,
    plan: HostPlan,
    program: string,
    { uid = '', groups }: Keys,
  ): Promise<Tables | undefined> {
    const printed = await readAccounts(host, readTablesScript, [program, uid, ...groups]);
    const [isInstalled, ...sections] = printed.split('\0');
    return isInstalled ? new Tables(plan, sections) : undefined;
  }

  private constructor(
    private readonly plan: HostPlan,
    [passwd = '', group = '', shadow = '', otherUsers = '', otherGroups = '']: readonly string[],
  ) {
    const secrets = new Map(
      records(withPlanned(plan, 'shadow', shadow)).map((fields) => [fields[0], toShadow(fields)]),
    );
    this.#users = new Map(
      records(withPlanned(plan, 'passwd', passwd)).map((fields) => [
        fields[0] ?? '',
        { ...toAccount(fields), shadow: secrets.get(fields[0]) },
      ]),
    );
    this.#groups = new Map(parseGroups(withPlanned(plan, 'group', group)).map(({ name, ...entry }) => [name, entry]));
    this.#directoryUids = records(withPlanned(plan, 'passwd', otherUsers)).flatMap(([name = '', , uid]) =>
      this.#users.has(name) ? [] : Number(uid),
    );
    this.#directoryGroups = parseGroups(withPlanned(plan, 'group', otherGroups)).filter(
      ({ name }) => !this.#groups.has(name),
    );
  }

  get users(): ReadonlyMap<string, User> {
    return this.#users;
  }

  get groups(): ReadonlyMap<string, Group> {
    return this.#groups;
  }

  get uids(): number[] {
    return Array.from(this.#users.values(), ({ uid }) => uid);
  }

  get gids(): number[] {
    return Array.from(this.#groups.values(), ({ gid }) => gid);
  }

  hasUid(uid: number): boolean {
    return this.uids.includes(uid) || this.#directoryUids.includes(uid);
  }

  /** The tools take digits for an id, even if a group has them as its name. */
  findGroup(key: string): GroupEntry | undefined {
    const known = [...Array.from(this.#groups, ([name, group]) => ({ name, ...group })), ...this.#directoryGroups];
    return known.find(({ name, gid }) => (/^\d+$/.test(key) ? gid === Number(key) : name === key));
  }

  setUser(name: string, user: User | null): void {
    this.plan.record('user', name, this.#users.get(name) ?? null, user);
    if (user === null) this.#users.delete(name);
    else this.#users.set(name, user);
  }

  setGroup(name: string, group: Group | null): void {
    this.plan.record('group', name, this.#groups.get(name) ?? null, group);
    if (group === null) this.#groups.delete(name);
    else this.#groups.set(name, group);
  }

  /** Adds the user to the groups named, and with `leavesOthers` removes it from the rest. */
  setMemberships(user: string, wanted: readonly string[], { leavesOthers }: { readonly leavesOthers: boolean }): void {
    for (const [name, { gid, members }] of this.#groups) {
      const [isMember, isWanted] = [members.includes(user), wanted.includes(name)];
      if (isWanted && !isMember) this.setGroup(name, { gid, members: [...members, user] });
      if (isMember && !isWanted && leavesOthers)
        this.setGroup(name, { gid, members: members.filter((member) => member !== user) });
    }
  }
}
