import { didYouMean, type TsibleError } from '../../errors/index.js';
import type { Survey } from '../../template/index.js';
import { type Scope, Template, Undefined } from '../../values/index.js';
import type { Unknowns } from './run-time-variables.js';
import type { TemplateJudge, Verdict } from './templates.js';

export interface Lack {
  readonly variable: string;
  readonly error: TsibleError;
  readonly isCertain: boolean;
}

export interface Trace {
  /** Variables that nothing defines. */
  readonly lacks: Lack[];
  /** Of the variables' own templates that are sure to be rendered. */
  readonly verdicts: Verdict[];
}

/** Follows what a template needs through the templates of the variables that it needs. */
export async function traceNeeds(
  survey: Survey,
  scope: Scope,
  { judge, unknowns }: { readonly judge: TemplateJudge; readonly unknowns: Unknowns },
): Promise<Trace> {
  const trace: Trace = { lacks: [], verdicts: [] };
  const seen = new Set<string>();

  async function follow(
    { needs }: Survey,
    through: NonNullable<Undefined['details']['through']>,
    isSure: boolean,
  ): Promise<void> {
    for (const { name, position, isCertain } of needs) {
      if (seen.has(name) || unknowns.has(name, scope)) continue;
      seen.add(name);
      const raw = scope.get(name);
      if (raw === undefined) {
        const missing = new Undefined(`'${name}' is undefined`, {
          position,
          through,
          hint: () => didYouMean(name, scope.names()),
        });
        trace.lacks.push({ variable: name, error: missing.toError(), isCertain: isSure && isCertain });
      } else if (raw instanceof Template) {
        const verdict = await judge.code(raw);
        if (isSure && isCertain) trace.verdicts.push(verdict);
        await follow(verdict.survey, [...through, { name, position: raw.position }], isSure && isCertain);
      }
    }
  }

  await follow(survey, [], true);
  return trace;
}
