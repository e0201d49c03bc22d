import { dirname, resolve } from 'node:path';
import { TsibleError } from '../../errors/index.js';
import type { LoadEnvironment, Play, Playbook, PlayHead } from '../../playbook/index.js';
import { type Dict, type Raw, toText, type Value, writtenText } from '../../values/index.js';
import { inventoryLayers } from '../../vars/index.js';
import { Handlers } from '../play/handlers.js';
import { playHeading, playSettings } from '../play/play-settings.js';
import type { Project } from '../project/project.js';
import type { Findings } from './findings.js';
import { HostCheck, type Inquiry, severityOf } from './host-check.js';
import { Unknowns } from './run-time-variables.js';
import { judgeTask } from './task-check.js';
import { Tally } from './task-support.js';
import { TemplateJudge, templatesIn, type Verdict } from './templates.js';
import type { Kind, Reach, Visit } from './visit.js';
import { Walk } from './walk.js';

/** Finds what would fail in a run, without running anything. The project must be inert. */
export async function preflight(
  project: Project,
  sources: readonly (string | Value[])[],
  findings: Findings,
): Promise<Tally> {
  const run = new Preflight(project, findings);
  for (const source of sources) await run.walk(source);
  return run.conclude();
}

class Preflight implements Inquiry {
  readonly unknowns: Unknowns;
  readonly judge: TemplateJudge;
  readonly #walk: Walk;
  readonly #tally = new Tally();
  readonly #environments = new Map<Play, LoadEnvironment>();
  /** By their own keywords, which a play has before it is loaded whole. */
  readonly #incomplete = new Set<Dict<Raw>>();
  /** Faults of loading an include, whose weight depends on whether it is reached. */
  readonly #loadFaults: { readonly error: TsibleError; readonly include: Visit }[] = [];
  readonly #reaches = new Map<Visit['leaf'], Map<Kind | undefined, Reach>>();

  constructor(
    readonly project: Project,
    readonly findings: Findings,
  ) {
    this.unknowns = new Unknowns(project.loader, project.variables.extraVars);
    this.judge = new TemplateJudge(project);
    this.#walk = new Walk(project, this.unknowns);
  }

  get visits(): readonly Visit[] {
    return this.#walk.visits;
  }

  readonly isIncomplete = ({ play }: Visit): boolean => this.#incomplete.has(play.keywords);

  async walk(source: string | Value[]): Promise<void> {
    const { project } = this;
    // Modules and lookups are judged with their tasks, which so stay in the play.
    const lenient = { recover: this.#recover, checkModule: async () => {}, hasLookup: async () => true };
    const playbook: Playbook | undefined = await project
      .loadPlaybook(source, lenient)
      .catch((error: unknown) => void this.#recover(error));
    const env = {
      ...project.loadEnvironment(dirname(resolve(project.options.cwd, playbook?.path ?? '.'))),
      ...lenient,
    };
    for (const play of playbook?.plays ?? []) {
      this.#environments.set(play, env);
      await this.#walk.play(play, await this.#kindsOf(play), env);
    }
  }

  async conclude(): Promise<Tally> {
    for (const visit of this.visits) await this.#check(visit);
    for (const { error, include } of this.#loadFaults) {
      const reach = this.#bestReach(include);
      const isMissing = /-missing$/.test(error.code) && String(error.position) === String(include.leaf.position);
      if (reach !== 'never')
        this.findings.add(isMissing && reach === 'perhaps' ? 'warning' : severityOf(include), error);
    }
    for (const play of this.#environments.keys()) await this.#checkHandlers(play);
    await this.#checkVariables();
    for (const visit of this.#walk.unfollowed)
      if (this.#bestReach(visit) !== 'never') this.#tally.noteUnfollowed(visit.leaf);
    return this.#tally;
  }

  readonly #recover = (error: unknown, play?: PlayHead, entry?: Raw): void => {
    if (!(error instanceof TsibleError)) throw error;
    const include = this.#walk.loading;
    if (include === undefined) this.findings.add('error', error);
    else this.#loadFaults.push({ error, include });
    if (play !== undefined && ['role-missing', 'yaml-syntax'].includes(error.code)) this.#incomplete.add(play.keywords);
    if (entry === undefined) return;
    this.unknowns.add(writtenText(entry).match(/\w+/g) ?? []);
    this.#tally.note(String(error.position), { isBroken: true, foreign: [] });
  };

  /** A play whose pattern is known only in a run has no hosts here. */
  async #kindsOf(play: Play): Promise<Kind[]> {
    const { project } = this;
    const kinds = new Map<string, Kind & { names: string[] }>();
    const patterns = await this.#patternsOf(play);
    for (const host of patterns.length === 0
      ? []
      : project.selection.hosts(patterns, { isQuiet: this.unknowns.changesInventory })) {
      try {
        const layers = inventoryLayers({ world: project.variables, directory: play.directory }, host);
        const key = JSON.stringify([
          project.inventory.groupsOf(host).map(({ name }) => name),
          layers.flatMap((layer) => layer.keys().map(toText)),
        ]);
        if (kinds.get(key)?.names.push(host.name) === undefined) kinds.set(key, { host, names: [host.name] });
      } catch (error) {
        this.#recover(error);
      }
    }
    return [...kinds.values()];
  }

  async #patternsOf(play: Play): Promise<readonly string[]> {
    try {
      return (await playSettings(this.project, play)).patterns;
    } catch (error) {
      if (!(error instanceof TsibleError)) throw error;
      const { code } = error.cause instanceof TsibleError ? error.cause : error;
      if (error.keyword === 'hosts') {
        // A prompt or an earlier task may yet name the hosts.
        if (play.prompts.length === 0 && code !== 'not-yet-known')
          this.findings.add(this.visits.length === 0 ? 'error' : 'warning', error);
        return [];
      }
      if (code !== 'undefined' && code !== 'not-yet-known') this.#recover(error);
      return playHeading(this.project, play).then(
        ({ patterns }) => patterns,
        (again: unknown) => (again instanceof TsibleError ? [] : Promise.reject(again)),
      );
    }
  }

  async #check(visit: Visit): Promise<void> {
    const { leaf, play, parent } = visit;
    const checks: HostCheck[] = [];
    const reaches = this.#reaches.get(leaf) ?? new Map<Kind | undefined, Reach>();
    this.#reaches.set(leaf, reaches);
    for (const kind of visit.kinds.length > 0 ? visit.kinds : [undefined]) {
      const check = await HostCheck.of(this, visit, kind).catch((error: unknown) => void this.#recover(error));
      reaches.set(
        kind,
        (await check?.run(parent === undefined ? 'sure' : (this.#reaches.get(parent.leaf)?.get(kind) ?? 'perhaps'))) ??
          'perhaps',
      );
      if (check !== undefined) checks.push(check);
    }
    const env = this.#environments.get(play);
    const task = env && (await judgeTask(this.project, visit, this.judge, env));
    const verdicts = [...(task === undefined ? [] : [task]), ...checks.flatMap((check) => check.verdicts)];
    const severity = this.#bestReach(visit) === 'never' ? 'warning' : severityOf(visit);
    // A module is looked for when its file is loaded. One that is not misspelt, only not installed, may be for other systems.
    const loading = parent === undefined ? 'sure' : this.#bestReach(parent);
    const isSpared = loading === 'never' || (loading === 'perhaps' && (task?.foreign.length ?? 0) > 0);
    for (const error of task?.unreachable ?? []) this.findings.add(isSpared ? 'warning' : 'error', error);
    for (const verdict of verdicts) this.#report(verdict, severity);
    const isBroken =
      (task?.unreachable.length ?? 0) > 0 ||
      verdicts.some(({ faults }) => faults.length > 0) ||
      checks.some((check) => check.isBroken);
    this.#tally.note(String(leaf.position ?? this.visits.indexOf(visit)), {
      isBroken,
      foreign: verdicts.flatMap(({ foreign }) => foreign),
    });
  }

  #report({ faults, warnings }: Pick<Verdict, 'faults' | 'warnings'>, severity: 'error' | 'warning'): void {
    for (const error of faults) this.findings.add(severity, error);
    for (const error of warnings) this.findings.add('warning', error);
  }

  #bestReach({ leaf, kinds, isLeftOut }: Visit): Reach {
    if (isLeftOut) return 'never';
    const reaches = (kinds.length > 0 ? kinds : [undefined]).map(
      (kind) => this.#reaches.get(leaf)?.get(kind) ?? 'perhaps',
    );
    return reaches.includes('sure') ? 'sure' : reaches.includes('perhaps') ? 'perhaps' : 'never';
  }

  async #checkHandlers(play: Play): Promise<void> {
    const handlers = new Handlers(this.project, play);
    const own = (visit: Visit): boolean => visit.play === play;
    const isInDoubt =
      this.#incomplete.has(play.keywords) ||
      this.#walk.unfollowed.some(
        (visit) =>
          own(visit) && visit.leaf.kind === 'include' && (visit.leaf.of === 'role' || this.unknowns.mayAddRoles),
      ) ||
      templatesIn(play.handlers.flat().flatMap(({ name, listen }) => [name ?? null, ...listen])).length > 0;
    for (const visit of this.visits.filter(own)) {
      const names = [visit.leaf.context.keywords.notify?.[0] ?? []].flat().filter((name) => typeof name === 'string');
      // A handler is looked for only when a change notifies it.
      const neverChanges = visit.leaf.kind === 'task' && visit.leaf.changedWhen.includes(false);
      for (const name of visit.leaf.kind === 'task' && this.#bestReach(visit) !== 'never' ? names : [])
        await handlers
          .check(name, visit.leaf.position)
          .catch((error: unknown) =>
            error instanceof TsibleError
              ? this.findings.add(isInDoubt || neverChanges ? 'warning' : 'error', error)
              : Promise.reject(error),
          );
    }
  }

  /** A variable that no task is sure to read may still be broken. */
  async #checkVariables(): Promise<void> {
    const sets = new Set<Dict<Raw>>();
    for (const {
      play,
      leaf: { context },
      kinds,
    } of this.visits) {
      const ofHosts = kinds.flatMap(({ host }) =>
        inventoryLayers({ world: this.project.variables, directory: play.directory }, host),
      );
      for (const set of [
        ...ofHosts,
        ...play.vars,
        ...context.vars,
        ...context.includeVars,
        context.role?.defaults,
        context.role?.vars,
      ])
        if (set !== undefined) sets.add(set);
    }
    for (const template of templatesIn([...sets])) this.#report(await this.judge.code(template), 'warning');
  }
}
