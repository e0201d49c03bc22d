import type { TsibleError } from '../../errors/index.js';
import { toSource } from '../../files/index.js';
import { type Survey, surveyOfFile } from '../../template/index.js';
import { Dict, parseBoolean, type Raw, toText, writtenText } from '../../values/index.js';
import type { Project } from '../project/project.js';
import { argumentOf, writtenArguments } from '../project/written-task.js';
import type { Findings, Severity } from './findings.js';
import type { Unknowns } from './run-time-variables.js';
import { buildsHere, mayBeMade, sourcesOf } from './sources.js';
import { argumentCodes } from './task-check.js';
import { type Code, type TemplateJudge, templatesIn, type Verdict } from './templates.js';
import { traceNeeds } from './variables.js';
import { Foresight, type Kind, type Reach, type Visit, weakest } from './visit.js';

export interface Inquiry {
  readonly project: Project;
  readonly unknowns: Unknowns;
  readonly judge: TemplateJudge;
  readonly findings: Findings;
  readonly visits: readonly Visit[];
  /** Whether part of the play could not be loaded, which might have defined anything. */
  isIncomplete(visit: Visit): boolean;
}

/** With any other lookup, a term may be undefined. */
const STRICT_LOOPS = [undefined, 'items', 'list', 'dict'];
const TEMPLATE_VARIABLES = /^template_(?:host|path|fullpath|destpath|mtime|uid|run_date)$/;

/** One task on one kind of host: whether it is reached, and whether its variables and files will be there. */
export class HostCheck {
  /** The verdicts of the template files and the variables that it uses. */
  readonly verdicts: Verdict[] = [];
  /** Whether an error was found. */
  isBroken = false;

  private constructor(
    private readonly inquiry: Inquiry,
    private readonly visit: Visit,
    private readonly kind: Kind | undefined,
    private readonly sight: Foresight,
  ) {}

  static async of(inquiry: Inquiry, visit: Visit, kind: Kind | undefined): Promise<HostCheck> {
    return new HostCheck(
      inquiry,
      visit,
      kind,
      await Foresight.of(inquiry.project, inquiry.unknowns, visit, kind?.host),
    );
  }

  /** `outer` is the reach of the include that led here. It gives the task's own. */
  async run(outer: Reach): Promise<Reach> {
    const { leaf, module, isOptional, kinds } = this.visit;
    const isLeftToFirst = isSwitchedOn(leaf.context.keywords.run_once) && this.kind !== kinds[0];
    let reach = weakest(outer, isOptional || isLeftToFirst || this.kind === undefined ? 'perhaps' : 'sure');
    const passes = await this.sight.passes(leaf);
    for (const condition of leaf.context.when) {
      if (typeof condition !== 'boolean' && passes?.length !== 0)
        await this.#needs([condition], weakest(reach, passes === undefined ? 'perhaps' : 'sure'));
      reach = weakest(reach, await this.sight.holds(condition));
      if (reach === 'never') return reach;
    }
    if (leaf.loop !== undefined && STRICT_LOOPS.includes(leaf.loop.lookup))
      await this.#needs(templatesIn(leaf.loop.terms), reach);
    reach = weakest(reach, passes === undefined ? 'perhaps' : passes.length === 0 ? 'never' : 'sure');
    if (reach === 'never') return reach;
    // An assertion stops at its first false condition, which may be there to guard the next.
    const codes = argumentCodes(this.visit).slice(0, module?.conditionsOption === undefined ? undefined : 1);
    const isLenient = module?.lenientOption !== undefined && argumentOf(leaf, module.lenientOption) !== undefined;
    if (!isLenient) await this.#needs(codes, reach);
    await this.#files(passes ?? [new Dict()], reach);
    return reach;
  }

  async #files(passes: readonly Dict[], reach: Reach): Promise<void> {
    const { project, judge, visits } = this.inquiry;
    for (const source of await sourcesOf(project, this.visit, this.sight, passes)) {
      if ('error' in source) {
        const earlier = visits.slice(0, visits.indexOf(this.visit));
        const isInDoubt = judge.writesPasswords || earlier.some(buildsHere) || mayDoWithoutFile(this.visit);
        if (!mayBeMade(source.name, earlier)) this.#report(source.error, isInDoubt ? 'perhaps' : reach);
      } else if (this.visit.module?.controllerFile?.folder === 'templates') {
        const options = dialectOf(this.visit);
        if (options === undefined) continue;
        const read = (): Survey => surveyOfFile(toSource(source.path, project.loader.read(source.path)), options);
        const verdict = await judge.of(source.path + JSON.stringify(options), read);
        this.verdicts.push(verdict);
        await this.#trace(
          { ...verdict.survey, needs: verdict.survey.needs.filter(({ name }) => !TEMPLATE_VARIABLES.test(name)) },
          reach,
        );
      }
    }
  }

  async #needs(codes: readonly Code[], reach: Reach): Promise<void> {
    for (const code of codes) await this.#trace((await this.inquiry.judge.code(code)).survey, reach);
  }

  async #trace(survey: Survey, reach: Reach): Promise<void> {
    if (this.kind === undefined || reach === 'never') return;
    const { unknowns, isIncomplete } = this.inquiry;
    const { lacks, verdicts } = await traceNeeds(survey, this.sight.scope, this.inquiry);
    this.verdicts.push(...verdicts);
    const isInDoubt = unknowns.isOpen || isIncomplete(this.visit);
    for (const { variable, error, isCertain } of lacks) {
      if (!this.#isGuarded(variable)) this.#report(error, weakest(reach, isCertain && !isInDoubt ? 'sure' : 'perhaps'));
    }
  }

  /** A condition on the way here asks whether the variable is defined, so its absence was thought of. */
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
    this.isBroken ||= severity === 'error';
    this.inquiry.findings.add(severity, error, this.kind?.names);
  }
}

/** A failure that the playbook itself expects stops nothing. */
export function severityOf({ leaf, isCaught }: Visit): Severity {
  return isCaught || isSwitchedOn(leaf.context.keywords.ignore_errors) ? 'warning' : 'error';
}

/** A template may come to true. */
function isSwitchedOn([nearest = false]: readonly Raw[] = []): boolean {
  return parseBoolean(writtenText(nearest)) !== false;
}

/** `failed_when` overrules a missing file of variables, and `creates` and `removes` are looked at before any file. */
function mayDoWithoutFile({ leaf, module }: Visit): boolean {
  const isOverruled = leaf.kind === 'task' && leaf.failedWhen.length > 0 && module?.setsVariables === 'file';
  return isOverruled || argumentOf(leaf, 'creates', 'removes') !== undefined;
}

/** The delimiters that a `template` task chooses; `undefined` if they are themselves rendered. */
function dialectOf({ leaf }: Visit): Record<string, string> | undefined {
  const chosen = writtenArguments(leaf)
    .flatMap((layer) => [...layer])
    .filter(([key]) => /_(?:start|end)_string$/.test(toText(key)));
  return chosen.every(([, value]) => typeof value === 'string') ? Object.fromEntries(chosen) : undefined;
}
