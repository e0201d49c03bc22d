import { withoutBuiltin } from '../../ansible-syntax/index.js';
import { placed, TemplateError, TsibleError } from '../../errors/index.js';
import { legacyFilterWarning, type TemplateUsage, usageOf } from '../../template/index.js';
import { Dict, type Expression, type Raw, Template } from '../../values/index.js';
import type { Project } from '../project/project.js';

export type Code = Template | Expression;

/** What a template needs, and the errors that it has regardless of its variables. */
export interface TemplateReport {
  readonly survey: TemplateUsage;
  readonly faults: readonly TsibleError[];
  /** Legacy syntax, and errors in a branch that may not be taken. */
  readonly warnings: readonly TsibleError[];
  /** The filters, tests and lookups that are not tsible's own, whether or not Ansible has them. */
  readonly needsBridge: readonly string[];
}

export function templatesIn(raw: Raw): Template[] {
  if (raw instanceof Dict || Array.isArray(raw)) return [...raw.values()].flatMap(templatesIn);
  return raw instanceof Template ? [raw] : [];
}

/** Checks each template once, and caches the report. */
export class TemplateChecker {
  readonly #reports = new Map<object | string, Promise<TemplateReport>>();
  /** Whether a checked template uses the `password` lookup, which creates a file on the controller. */
  writesPasswords = false;

  constructor(private readonly project: Project) {}

  code(code: Code): Promise<TemplateReport> {
    return this.of(code, () => usageOf(code));
  }

  of(key: object | string, read: () => TemplateUsage): Promise<TemplateReport> {
    const report = this.#reports.get(key) ?? this.#check(read);
    this.#reports.set(key, report);
    return report;
  }

  async #check(read: () => TemplateUsage): Promise<TemplateReport> {
    try {
      return await this.plugins(read());
    } catch (error) {
      if (!(error instanceof TsibleError)) throw error;
      return { survey: { plugins: [], needs: [] }, faults: [error], warnings: [], needsBridge: [] };
    }
  }

  async plugins(survey: TemplateUsage): Promise<TemplateReport> {
    const { plugins, pythonPlugins } = this.project;
    const report = { survey, faults: [] as TsibleError[], warnings: [] as TsibleError[], needsBridge: [] as string[] };
    this.writesPasswords ||= survey.plugins.some(
      ({ kind, name }) => kind === 'lookups' && withoutBuiltin(name) === 'password',
    );
    for (const { kind, name, position, isCertain } of survey.plugins.filter(
      (use) => plugins[use.kind].find(use.name) === undefined || pythonPlugins.isListed(use.kind, use.name),
    )) {
      const warning = kind === 'filters' ? legacyFilterWarning(name) : undefined;
      if (warning !== undefined) {
        report.warnings.push(new TemplateError('legacy-form', warning, { position }));
        continue;
      }
      const fault = await pythonPlugins.faultOf(kind, name);
      if (fault !== undefined) report[isCertain ? 'faults' : 'warnings'].push(placed(fault, position) as TsibleError);
      if (fault === undefined || name.includes('.') || pythonPlugins.isListed(kind, name))
        report.needsBridge.push(name);
    }
    return report;
  }
}
