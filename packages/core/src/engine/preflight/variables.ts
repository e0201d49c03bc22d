import { didYouMean, type TsibleError } from '../../errors/index.js';
import type { TemplateUsage } from '../../template/index.js';
import { type Scope, Template, Undefined } from '../../values/index.js';
import { factOf } from './facts.js';
import type { RunTimeVariables } from './run-time-variables.js';
import type { TemplateChecker, TemplateReport } from './templates.js';

export interface UndefinedVariable {
  readonly variable: string;
  readonly error: TsibleError;
  readonly isCertain: boolean;
}

export interface Trace {
  /** Variables that nothing defines. */
  readonly undefinedVariables: UndefinedVariable[];
  /** Facts that are certain to be read, and where. */
  readonly facts: { readonly fact: string; readonly place: Undefined['details'] }[];
  /** The reports on the variables' own templates, where those are certain to be rendered. */
  readonly reports: TemplateReport[];
}

/** Finds the variables that a template needs, following those whose values are templates too. */
export async function traceNeeds(
  survey: TemplateUsage,
  scope: Scope,
  { templates, runTimeVariables }: { readonly templates: TemplateChecker; readonly runTimeVariables: RunTimeVariables },
): Promise<Trace> {
  const trace: Trace = { undefinedVariables: [], facts: [], reports: [] };
  const seen = new Set<string>();

  async function follow(
    { needs }: TemplateUsage,
    through: NonNullable<Undefined['details']['through']>,
    isSure: boolean,
  ): Promise<void> {
    for (const need of needs) {
      const { name, position, isCertain } = need;
      const fact = isSure && isCertain ? factOf(need, scope) : undefined;
      if (fact !== undefined) trace.facts.push({ fact, place: { position, through } });
      if (seen.has(name) || runTimeVariables.has(name, scope)) continue;
      seen.add(name);
      const raw = scope.get(name);
      if (raw === undefined) {
        const missing = new Undefined(`'${name}' is undefined`, {
          position,
          through,
          hint: () => didYouMean(name, scope.names()),
        });
        trace.undefinedVariables.push({ variable: name, error: missing.toError(), isCertain: isSure && isCertain });
      } else if (raw instanceof Template) {
        const report = await templates.code(raw);
        if (isSure && isCertain) trace.reports.push(report);
        await follow(report.survey, [...through, { name, position: raw.position }], isSure && isCertain);
      }
    }
  }

  await follow(survey, [], true);
  return trace;
}
