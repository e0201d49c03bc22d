import { dirname, resolve } from 'node:path';
import { TsibleError } from '../../errors/index.js';
import type { LoadEnvironment, Play, Playbook, PlayHead } from '../../playbook/index.js';
import { type Dict, type Raw, toText, type Value, writtenText } from '../../values/index.js';
import { inventoryLayers } from '../../vars/index.js';
import { Handlers } from '../play/handlers.js';
import { playHeading, playSettings } from '../play/play-settings.js';
import type { Project } from '../project/project.js';
import { FactSources } from './facts.js';
import type { Findings } from './findings.js';
import { HostCheck, type PreflightContext, severityOf } from './host-check.js';
import { RunTimeVariables } from './run-time-variables.js';
import { checkTask } from './task-check.js';
import { SupportSummary } from './task-support.js';
import { TemplateChecker, type TemplateReport, templatesIn } from './templates.js';
import type { Reach, SimilarHosts, Visit } from './visit.js';
import { PlayWalker } from './walk.js';

/** Hosts that differ in these are reached through different plugins. */
const PLUGIN_VARIABLES = ['ansible_connection', 'ansible_become_method'];

/** Finds what would fail in a run, without running anything. The project must be opened with `isInert`. */
export async function preflight(
  project: Project,
  sources: readonly (string | Value[])[],
  findings: Findings,
): Promise<SupportSummary> {
  const run = new Preflight(project, findings);
  for (const source of sources) await run.walk(source);
  return run.conclude();
}

class Preflight implements PreflightContext {
  readonly runTimeVariables: RunTimeVariables;
  readonly factSources: FactSources;
  readonly templates: TemplateChecker;
  readonly #walker: PlayWalker;
  readonly #support = new SupportSummary();
  readonly #environments = new Map<Play, LoadEnvironment>();
  /** Plays that could not be fully loaded. They are keyed by their keywords, which exist before loading ends. */
  readonly #incomplete = new Set<Dict<Raw>>();
  /** Errors from loading an include. Their severity depends on whether the include is reached. */
  readonly #loadFaults: { readonly error: TsibleError; readonly include: Visit }[] = [];
  readonly #reaches = new Map<Visit['leaf'], Map<SimilarHosts | undefined, Reach>>();

  constructor(
    readonly project: Project,
    readonly findings: Findings,
  ) {
    this.runTimeVariables = new RunTimeVariables(project.loader, project.variables.extraVars);
    this.templates = new TemplateChecker(project);
    this.#walker = new PlayWalker(project, this.runTimeVariables);
    this.factSources = new FactSources(project, this.runTimeVariables, this.#walker);
  }

  get visits(): readonly Visit[] {
    return this.#walker.visits;
  }

  readonly isIncomplete = ({ play }: Visit): boolean => this.#incomplete.has(play.keywords);

  async walk(source: string | Value[]): Promise<void> {
    const { project } = this;
    // Missing modules and lookups do not stop the loading here. They are reported with their tasks.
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
      const hostSets = await this.#hostSetsOf(play);
      this.factSources.addPlay(play, hostSets);
      await this.#walker.play(play, hostSets, env);
    }
  }

  async conclude(): Promise<SupportSummary> {
    for (const visit of this.visits) await this.#check(visit);
    for (const { error, include } of this.#loadFaults) {
      const reach = this.#bestReach(include);
      const isMissing = /-missing$/.test(error.code) && String(error.position) === String(include.leaf.position);
      if (reach !== 'never')
        this.findings.add(isMissing && reach === 'perhaps' ? 'warning' : severityOf(include), error);
    }
    for (const play of this.#environments.keys()) await this.#checkHandlers(play);
    await this.#checkVariables();
    for (const visit of this.#walker.unfollowed)
      if (this.#bestReach(visit) !== 'never') this.#support.noteUnfollowed(visit.leaf);
    return this.#support;
  }

  readonly #recover = (error: unknown, play?: PlayHead, entry?: Raw): void => {
    if (!(error instanceof TsibleError)) throw error;
    const include = this.#walker.loading;
    if (include === undefined) this.findings.add('error', error);
    else this.#loadFaults.push({ error, include });
    if (play !== undefined && ['role-missing', 'yaml-syntax'].includes(error.code)) this.#incomplete.add(play.keywords);
    if (entry === undefined) return;
    this.runTimeVariables.add(writtenText(entry).match(/\w+/g) ?? []);
    this.#support.note(String(error.position), { hasError: true, needsBridge: [] });
  };

  /** Groups the play's hosts into sets of similar ones. There are none if the pattern is known only at run time. */
  async #hostSetsOf(play: Play): Promise<SimilarHosts[]> {
    const { project } = this;
    const hostSets = new Map<string, SimilarHosts & { names: string[] }>();
    const patterns = await this.#patternsOf(play);
    for (const host of patterns.length === 0
      ? []
      : project.selection.hosts(patterns, { isQuiet: this.runTimeVariables.changesInventory })) {
      try {
        const layers = inventoryLayers({ sources: project.variables, directory: play.directory }, host);
        const key = JSON.stringify([
          project.inventory.groupsOf(host).map(({ name }) => name),
          layers.flatMap((layer) => layer.keys().map(toText)),
          layers.map((layer) => PLUGIN_VARIABLES.map((name) => writtenText(layer.get(name) ?? ''))),
        ]);
        if (hostSets.get(key)?.names.push(host.name) === undefined) hostSets.set(key, { host, names: [host.name] });
      } catch (error) {
        this.#recover(error);
      }
    }
    return [...hostSets.values()];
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
    const reaches = this.#reaches.get(leaf) ?? new Map<SimilarHosts | undefined, Reach>();
    this.#reaches.set(leaf, reaches);
    for (const hostSet of visit.hostSets.length > 0 ? visit.hostSets : [undefined]) {
      const check = await HostCheck.of(this, visit, hostSet).catch((error: unknown) => void this.#recover(error));
      reaches.set(
        hostSet,
        (await check?.run(
          parent === undefined ? 'sure' : (this.#reaches.get(parent.leaf)?.get(hostSet) ?? 'perhaps'),
        )) ?? 'perhaps',
      );
      if (check !== undefined) checks.push(check);
    }
    const env = this.#environments.get(play);
    const task = env && (await checkTask(this.project, visit, this.templates, env));
    const reports = [...(task === undefined ? [] : [task]), ...checks.flatMap((check) => check.reports)];
    const severity = this.#bestReach(visit) === 'never' ? 'warning' : severityOf(visit);
    // A module is resolved when its file is loaded. One that is not installed, in an include that may not be reached,
    // may be meant for other systems.
    const loading = parent === undefined ? 'sure' : this.#bestReach(parent);
    const isOnlyWarning = loading === 'never' || (loading === 'perhaps' && (task?.needsBridge.length ?? 0) > 0);
    for (const error of task?.notFound ?? []) this.findings.add(isOnlyWarning ? 'warning' : 'error', error);
    for (const report of reports) this.#report(report, severity);
    const hasError =
      (task?.notFound.length ?? 0) > 0 ||
      reports.some(({ faults }) => faults.length > 0) ||
      checks.some((check) => check.hasError);
    this.#support.note(String(leaf.position ?? this.visits.indexOf(visit)), {
      hasError,
      needsBridge: reports.flatMap(({ needsBridge }) => needsBridge),
    });
  }

  #report({ faults, warnings }: Pick<TemplateReport, 'faults' | 'warnings'>, severity: 'error' | 'warning'): void {
    for (const error of faults) this.findings.add(severity, error);
    for (const error of warnings) this.findings.add('warning', error);
  }

  #bestReach({ leaf, hostSets, isLeftOut }: Visit): Reach {
    if (isLeftOut) return 'never';
    const reaches = (hostSets.length > 0 ? hostSets : [undefined]).map(
      (hostSet) => this.#reaches.get(leaf)?.get(hostSet) ?? 'perhaps',
    );
    return reaches.includes('sure') ? 'sure' : reaches.includes('perhaps') ? 'perhaps' : 'never';
  }

  async #checkHandlers(play: Play): Promise<void> {
    const handlers = new Handlers(this.project, play);
    const own = (visit: Visit): boolean => visit.play === play;
    const isUncertain =
      this.#incomplete.has(play.keywords) ||
      this.#walker.unfollowed.some(
        (visit) =>
          own(visit) &&
          visit.leaf.kind === 'include' &&
          (visit.leaf.of === 'role' || this.runTimeVariables.mayAddRoles),
      ) ||
      templatesIn(play.handlers.flat().flatMap(({ name, listen }) => [name ?? null, ...listen])).length > 0;
    for (const visit of this.visits.filter(own)) {
      const names = [visit.leaf.context.keywords.notify?.[0] ?? []].flat().filter((name) => typeof name === 'string');
      // A missing handler is an error only if the task reports a change.
      const neverChanges = visit.leaf.kind === 'task' && visit.leaf.changedWhen.includes(false);
      for (const name of visit.leaf.kind === 'task' && this.#bestReach(visit) !== 'never' ? names : [])
        await handlers
          .check(name, visit.leaf.position)
          .catch((error: unknown) =>
            error instanceof TsibleError
              ? this.findings.add(isUncertain || neverChanges ? 'warning' : 'error', error)
              : Promise.reject(error),
          );
    }
  }

  /** Checks the templates of all variables, including those that no task is certain to read. */
  async #checkVariables(): Promise<void> {
    const sets = new Set<Dict<Raw>>();
    for (const {
      play,
      leaf: { context },
      hostSets,
    } of this.visits) {
      const ofHosts = hostSets.flatMap(({ host }) =>
        inventoryLayers({ sources: this.project.variables, directory: play.directory }, host),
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
    for (const template of templatesIn([...sets])) this.#report(await this.templates.code(template), 'warning');
  }
}
