import type { TsibleError } from '../../errors/index.js';
import { toSource } from '../../files/index.js';
import { surveyOfFile, type TemplateUsage } from '../../template/index.js';
import { Dict, parseBoolean, type Raw, toText, Undefined, writtenText } from '../../values/index.js';
import type { Project } from '../project/project.js';
import { argumentOf, writtenArguments } from '../project/written-task.js';
import type { FactSources } from './facts.js';
import type { Findings, Severity } from './findings.js';
import { hostPluginFaults } from './host-plugins.js';
import type { RunTimeVariables } from './run-time-variables.js';
import { mayBeCreated, mayCreateUnnamedFiles, sourcesOf } from './sources.js';
import { argumentCodes } from './task-check.js';
import { type Code, type TemplateChecker, type TemplateReport, templatesIn } from './templates.js';
import { type Trace, traceNeeds } from './variables.js';
import { type Reach, type SimilarHosts, StaticTaskView, type Visit, weakest } from './visit.js';

export interface PreflightContext {
  readonly project: Project;
  readonly runTimeVariables: RunTimeVariables;
  readonly factSources: FactSources;
  readonly templates: TemplateChecker;
  readonly findings: Findings;
  readonly visits: readonly Visit[];
  /** Whether part of the play could not be loaded. That part might have defined any variable. */
  isIncomplete(visit: Visit): boolean;
}

/** Loops that fail on an undefined term. Other lookups may accept one. */
const STRICT_LOOPS = [undefined, 'items', 'list', 'dict'];
const TEMPLATE_VARIABLES = /^template_(?:host|path|fullpath|destpath|mtime|uid|run_date)$/;

/**
 * Checks one task for a set of similar hosts: whether it is reached, and whether its variables and files will exist.
 */
export class HostCheck {
  /** The reports on the template files and variables that the task uses. */
  readonly reports: TemplateReport[] = [];
  /** Whether an error was found. */
  hasError = false;

  private constructor(
    private readonly context: PreflightContext,
    private readonly visit: Visit,
    private readonly hostSet: SimilarHosts | undefined,
    private readonly view: StaticTaskView,
  ) {}

  static async of(context: PreflightContext, visit: Visit, hostSet: SimilarHosts | undefined): Promise<HostCheck> {
    return new HostCheck(
      context,
      visit,
      hostSet,
      await StaticTaskView.of(context.project, context.runTimeVariables, visit, hostSet?.host),
    );
  }

  /** Runs the check, and returns whether the task is reached. `outer` says the same of the include that led here. */
  async run(outer: Reach): Promise<Reach> {
    const { leaf, module, isOptional, hostSets } = this.visit;
    const isLeftToFirst = isSwitchedOn(leaf.context.keywords.run_once) && this.hostSet !== hostSets[0];
    let reach = weakest(outer, isOptional || isLeftToFirst || this.hostSet === undefined ? 'perhaps' : 'sure');
    const passes = await this.view.loopVariables(leaf);
    for (const condition of leaf.context.when) {
      if (typeof condition !== 'boolean' && passes?.length !== 0)
        await this.#needs([condition], weakest(reach, passes === undefined ? 'perhaps' : 'sure'));
      reach = weakest(reach, await this.view.holds(condition));
      if (reach === 'never') return reach;
    }
    if (leaf.loop !== undefined && STRICT_LOOPS.includes(leaf.loop.lookup))
      await this.#needs(templatesIn(leaf.loop.terms), reach);
    reach = weakest(reach, passes === undefined ? 'perhaps' : passes.length === 0 ? 'never' : 'sure');
    if (reach === 'never') return reach;
    if (this.hostSet !== undefined)
      for (const error of await hostPluginFaults(this.context.project, this.visit, this.view))
        this.#report(error, reach);
    // `assert` stops at its first false condition, which may guard the next, so only the first is certain to be
    // evaluated.
    const codes = argumentCodes(this.visit).slice(0, module?.conditionsOption === undefined ? undefined : 1);
    const isLenient = module?.lenientOption !== undefined && argumentOf(leaf, module.lenientOption) !== undefined;
    if (!isLenient) await this.#needs(codes, reach);
    if (module?.variablesOption !== undefined)
      await this.#namedVariables(argumentOf(leaf, module.variablesOption), reach);
    await this.#files(passes ?? [new Dict()], reach);
    return reach;
  }

  /** The check of a role's arguments renders each variable that its specification names and that is defined. */
  async #namedVariables(specification: Raw | undefined, reach: Reach): Promise<void> {
    const names = specification instanceof Dict ? specification.keys().map(toText) : [];
    const defined = names.filter((name) => this.view.scope.get(name) !== undefined);
    const needs = defined.map((name) => ({ name, isCertain: true, position: this.visit.leaf.position }));
    await this.#trace({ plugins: [], needs }, reach);
  }

  async #files(passes: readonly Dict[], reach: Reach): Promise<void> {
    const { project, templates, visits } = this.context;
    for (const source of await sourcesOf(project, this.visit, this.view, passes)) {
      if ('error' in source) {
        const earlier = visits.slice(0, visits.indexOf(this.visit));
        const isUncertain =
          templates.writesPasswords || earlier.some(mayCreateUnnamedFiles) || mayDoWithoutFile(this.visit);
        if (!mayBeCreated(source.name, earlier)) this.#report(source.error, isUncertain ? 'perhaps' : reach);
      } else if (this.visit.module?.controllerFile?.folder === 'templates') {
        const options = delimitersOf(this.visit);
        if (options === undefined) continue;
        const read = (): TemplateUsage =>
          surveyOfFile(toSource(source.path, project.loader.read(source.path)), options);
        const report = await templates.of(source.path + JSON.stringify(options), read);
        this.reports.push(report);
        await this.#trace(
          { ...report.survey, needs: report.survey.needs.filter(({ name }) => !TEMPLATE_VARIABLES.test(name)) },
          reach,
        );
      }
    }
  }

  async #needs(codes: readonly Code[], reach: Reach): Promise<void> {
    for (const code of codes) await this.#trace((await this.context.templates.code(code)).survey, reach);
  }

  async #trace(survey: TemplateUsage, reach: Reach): Promise<void> {
    if (this.hostSet === undefined || reach === 'never') return;
    const { runTimeVariables, isIncomplete } = this.context;
    const { undefinedVariables, facts, reports } = await traceNeeds(survey, this.view.scope, this.context);
    this.reports.push(...reports);
    const isUncertain = runTimeVariables.hasUnknownNames || isIncomplete(this.visit);
    for (const { variable, error, isCertain } of undefinedVariables) {
      if (!this.#isGuarded(variable))
        this.#report(error, weakest(reach, isCertain && !isUncertain ? 'sure' : 'perhaps'));
    }
    if (reach === 'sure' && !isUncertain) this.#facts(facts, this.hostSet);
  }

  #facts(facts: Trace['facts'], hosts: SimilarHosts): void {
    const { factSources } = this.context;
    for (const { fact, place } of facts) {
      if (factSources.mayGive(fact, this.visit, hosts)) continue;
      const details = { ...place, hint: () => factSources.hintFor(fact) };
      this.#report(
        new Undefined(`the fact '${fact}' is undefined, since nothing gathers it`, details).toError(),
        'sure',
      );
    }
  }

  /**
   * Whether a `when` on the way here tests that the variable is defined, which shows that the author expects it to be
   * missing.
   */
  #isGuarded(variable: string): boolean {
    const asking = new RegExp(
      `\\b${variable}\\b[\\w.]*\\s*(?:is\\s+(?:not\\s+)?(?:un)?defined|\\|\\s*d(?:efault)?\\b)`,
    );
    for (let visit: Visit | undefined = this.visit; visit !== undefined; visit = visit.parent) {
      if (visit.leaf.context.when.some((condition) => typeof condition !== 'boolean' && asking.test(condition.text)))
        return true;
    }
    return false;
  }

  #report(error: TsibleError, reach: Reach): void {
    const severity = reach === 'sure' ? severityOf(this.visit) : 'warning';
    this.hasError ||= severity === 'error';
    this.context.findings.add(severity, error, this.hostSet?.names);
  }
}

/** A failure that is rescued or ignored is only a warning. */
export function severityOf({ leaf, isRescued }: Visit): Severity {
  return isRescued || isSwitchedOn(leaf.context.keywords.ignore_errors) ? 'warning' : 'error';
}

/** A template counts as true, because it may render to that. */
function isSwitchedOn([nearest = false]: readonly Raw[] = []): boolean {
  return parseBoolean(writtenText(nearest)) !== false;
}

/**
 * `failed_when` can override a missing variables file, and `creates` and `removes` are checked before any file is read.
 */
function mayDoWithoutFile({ leaf, module }: Visit): boolean {
  const isOverruled = leaf.kind === 'task' && leaf.failedWhen.length > 0 && module?.setsVariables === 'file';
  return isOverruled || argumentOf(leaf, 'creates', 'removes') !== undefined;
}

/** The delimiters that a `template` task sets. Undefined if they are templates themselves. */
function delimitersOf({ leaf }: Visit): Record<string, string> | undefined {
  const chosen = writtenArguments(leaf)
    .flatMap((layer) => [...layer])
    .filter(([key]) => /_(?:start|end)_string$/.test(toText(key)));
  return chosen.every(([, value]) => typeof value === 'string') ? Object.fromEntries(chosen) : undefined;
}
