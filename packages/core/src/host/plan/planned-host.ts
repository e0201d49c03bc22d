import type { Duplex } from 'node:stream';
import { UnknownValueError } from '../../values/index.js';
import { BaseHost } from '../base-host.js';
import type { Command, CommandResult, RunOptions, ShellScript } from '../command.js';
import type { FileQuery, Files, Inspection, InspectOptions } from '../files/index.js';
import type { Host, Identity } from '../host.js';
import type { FileAccess } from './files/access.js';
import { changePlanned } from './files/change.js';
import { inspectPlanned } from './files/inspect.js';
import type { Actor } from './files/node.js';
import { surveyPlanned } from './files/survey.js';
import groupIdsScript from './group-ids.sh';
import type { HostPlan, PlannedStates } from './host-plan.js';
import type { TaskFindings } from './task-findings.js';
import { TaskPlan } from './task-plan.js';

export interface PlannedHostOptions {
  /** False for a module that never changes anything. */
  readonly isManaging: boolean;
  /** The task becomes a user that exists only in the plan. The real host is then read with the rights of its maker. */
  readonly user?: (PlannedStates['user'] & { readonly name: string }) | undefined;
}

/** A host as the run would have left it so far. Changes go into the plan, and only reads reach the real host. */
export class PlannedHost extends BaseHost {
  readonly plan: HostPlan;
  override readonly files: Files;
  #access: Promise<FileAccess> | undefined;

  constructor(
    private readonly real: Host,
    private readonly findings: TaskFindings,
    private readonly options: PlannedHostOptions,
  ) {
    super();
    const access = (): Promise<FileAccess> => (this.#access ??= this.#openFiles());
    this.plan = new TaskPlan(real, findings, access, options.isManaging);
    this.files = {
      inspect: async <const Q extends readonly FileQuery[]>(queries: Q, more: InspectOptions = {}) =>
        (await inspectPlanned(await access(), queries, more)) as Inspection<Q>,
      change: async (changes, describe) => changePlanned(await access(), changes, describe),
      survey: async (request) => surveyPlanned(await access(), request),
      read: (path) => this.#refuse(`read all of ${path}`),
      undoable: ({ root }) => this.#refuse(`run a program in ${root}`),
    };
  }

  async run(argv: readonly string[], options: RunOptions = {}): Promise<CommandResult> {
    return this.#reading(options, argv[0]).run(argv, options);
  }

  async runAll(commands: readonly Command[]): Promise<CommandResult[]> {
    for (const command of commands) this.#reading(command, command.argv[0]);
    return this.real.runAll(commands);
  }

  async script(script: ShellScript, args?: readonly string[], options: RunOptions = {}): Promise<CommandResult> {
    return this.#reading(options, `the script ${script.name}`).script(script, args, options);
  }

  async identity(): Promise<Identity> {
    const identity = await this.real.identity().catch((error: unknown) => {
      // Becoming a user fails if an earlier task has yet to add that user.
      this.findings.readsHost = true;
      throw error;
    });
    const { user } = this.options;
    if (user === undefined) return identity;
    const env = { ...identity.env, HOME: user.home, USER: user.name, LOGNAME: user.name };
    return { ...identity, uid: user.uid, gid: user.gid, user: user.name, env };
  }

  override async expandPath(path: string): Promise<string> {
    const [tilde = '', name] = /^~([\w.@-]+)(?=\/|$)/.exec(path) ?? [];
    const user = name === undefined ? undefined : this.plan.find('user', name);
    if (user === null) return path;
    const expanded = await super.expandPath(user ? user.home + path.slice(tilde.length) : path);
    if (name !== undefined && expanded.startsWith('~')) this.plan.noteAbsent('user', name);
    return expanded;
  }

  disconnect(): Promise<void> {
    return this.real.disconnect();
  }

  withLock<T>(name: string, work: () => Promise<T>): Promise<T> {
    return this.real.withLock(name, work);
  }

  dial(address: string, port: number): Promise<Duplex> {
    return this.plan.hostForServer().dial(address, port);
  }

  #reading({ onlyReads }: RunOptions, what = 'a program'): Host {
    this.findings.readsHost = true;
    // A program would run with the rights of the planned user's maker, and answer for that user.
    return onlyReads && this.options.user === undefined ? this.real : this.#refuse(`run ${what}`);
  }

  #refuse(work: string): never {
    const cause = { waitsOn: undefined, reason: `The task has to ${work}, which a plan does not do.` };
    this.findings.noteUnknown(cause);
    throw new UnknownValueError(cause);
  }

  async #openFiles(): Promise<FileAccess> {
    const { real, findings, options } = this;
    findings.readsHost = true;
    const actor = await this.#actor();
    return {
      host: real,
      files: real.files,
      findings,
      actor,
      managesFiles: options.isManaging,
      writableFolders: new Set(),
    };
  }

  async #actor(): Promise<Actor> {
    const { uid, gid, user, umask, cwd } = await this.identity();
    const { subjects, groupIds } = this.findings.machine;
    const isPlanned = this.options.user !== undefined;
    if (uid !== 0 && !isPlanned && !groupIds.has(uid)) {
      const { stdout } = await this.real.script(groupIdsScript, [], { onlyReads: true });
      groupIds.set(uid, (stdout.match(/\d+/g) ?? []).map(Number));
    }
    const joined = [...subjects.of('group').values()].flatMap(({ after }) =>
      after?.members.includes(user) ? after.gid : [],
    );
    return { uid, gid, umask, cwd, isPlanned, groups: [gid, ...(groupIds.get(uid) ?? []), ...joined] };
  }
}
