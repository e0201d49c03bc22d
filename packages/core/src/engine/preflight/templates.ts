import { placed, TemplateError, TsibleError } from '../../errors/index.js';
import { legacyFilterWarning, type Survey, surveyOf } from '../../template/index.js';
import { Dict, type Expression, type Raw, Template, withoutBuiltin } from '../../values/index.js';
import type { Project } from '../project/project.js';

export type Code = Template | Expression;

/** What is wrong with a template whatever its variables are, and what it needs. */
export interface Verdict {
  readonly survey: Survey;
  readonly faults: readonly TsibleError[];
  /** Legacy forms, and faults in a branch that need not be taken. */
  readonly warnings: readonly TsibleError[];
  /** The filters, tests and lookups that are not tsible's own, whether or not Ansible has them. */
  readonly foreign: readonly string[];
}

export function templatesIn(raw: Raw): Template[] {
  if (raw instanceof Dict || Array.isArray(raw)) return [...raw.values()].flatMap(templatesIn);
  return raw instanceof Template ? [raw] : [];
}

/** Judges each template once. */
export class TemplateJudge {
  readonly #verdicts = new Map<object | string, Promise<Verdict>>();
  /** Whether one that was judged has the `password` lookup, which makes a file on the controller. */
  writesPasswords = false;

  constructor(private readonly project: Project) {}

  code(code: Code): Promise<Verdict> {
    return this.of(code, () => surveyOf(code));
  }

  of(key: object | string, read: () => Survey): Promise<Verdict> {
    const verdict = this.#verdicts.get(key) ?? this.#judge(read);
    this.#verdicts.set(key, verdict);
    return verdict;
  }

  async #judge(read: () => Survey): Promise<Verdict> {
    try {
      return await this.plugins(read());
    } catch (error) {
      if (!(error instanceof TsibleError)) throw error;
      return { survey: { plugins: [], needs: [] }, faults: [error], warnings: [], foreign: [] };
    }
  }

  async plugins(survey: Survey): Promise<Verdict> {
    const { plugins, pythonPlugins } = this.project;
    const verdict = { survey, faults: [] as TsibleError[], warnings: [] as TsibleError[], foreign: [] as string[] };
    this.writesPasswords ||= survey.plugins.some(
      ({ kind, name }) => kind === 'lookups' && withoutBuiltin(name) === 'password',
    );
    for (const { kind, name, position, isCertain } of survey.plugins.filter(
      (use) => plugins[use.kind].find(use.name) === undefined || pythonPlugins.isListed(use.kind, use.name),
    )) {
      const warning = kind === 'filters' ? legacyFilterWarning(name) : undefined;
      if (warning !== undefined) {
        verdict.warnings.push(new TemplateError('legacy-form', warning, { position }));
        continue;
      }
      const fault = await pythonPlugins.faultOf(kind, name);
      if (fault !== undefined) verdict[isCertain ? 'faults' : 'warnings'].push(placed(fault, position) as TsibleError);
      if (fault === undefined || name.includes('.') || pythonPlugins.isListed(kind, name)) verdict.foreign.push(name);
    }
    return verdict;
  }
}
