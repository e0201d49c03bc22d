import { describePlan, type PlanRecord, planMarkdown, planText } from '@tsible/core';
import { withPublicErrors } from './boundary/errors.js';
import { PLAN_PLAYBOOK_OPTIONS } from './boundary/options.js';
import { execute } from './run/execute.js';
import { startRun } from './run/start.js';
import { checkPluginsAhead, loadPlaybooks, playbooksOf, projectOptions } from './session/project.js';
import { Session } from './session/session.js';
import type { PlanPlaybookOptions } from './types/options.js';
import type { Plan, PlanResult, Verdict } from './types/plan.js';
import type { RunResult } from './types/results.js';
import type { Run } from './types/run.js';

const DETAILED_EXIT_CODES: Readonly<Record<Verdict, number>> = {
  'nothing-to-do': 0,
  changes: 10,
  'cannot-tell': 11,
  fails: 2,
};

interface Findings {
  record: PlanRecord;
  cwd: string;
  diffContext: number;
  hasColor: boolean;
}

/**
 * Starts a plan of a playbook, as `tsible-playbook --plan` does. It never throws: wrong options reject its `result`.
 */
export function planPlaybook(options: PlanPlaybookOptions): Run<PlanResult> {
  const session = new Session();
  session.dispatcher.isPlan = true;
  // This stays empty if the plan is interrupted while it loads, or abandoned.
  const found: Findings = { record: { hosts: [] }, cwd: '', diffContext: 0, hasColor: false };
  const run = startRun(
    options,
    PLAN_PLAYBOOK_OPTIONS,
    async (_session, controls) => {
      const [sources, choices] = [playbooksOf(options), { ...options, ...controls }];
      const opened = await projectOptions(session, options, (settings) => ({ ...settings, retryFiles: false }));
      Object.assign(found, { cwd: opened.cwd, diffContext: opened.settings.diffContext, hasColor: choices.hasColor });
      const ended = await execute(session, { ...opened, isPlan: true }, choices, async (project) => {
        const playbooks = await loadPlaybooks(project, sources);
        await checkPluginsAhead(project, playbooks, sources);
        return playbooks;
      });
      found.record = ended.plan ?? found.record;
      return ended;
    },
    session,
  );
  const result = run.result.then((ended) => withPublicErrors(() => resultOf(ended, found, session)));
  // A caller who only reads events gets the error there, so this must not also be an unhandled rejection.
  result.catch(() => {});
  return { ...run, result };
}

function resultOf({ isInterrupted, durationMs, ...ended }: RunResult, found: Findings, session: Session): PlanResult {
  const { record, cwd, diffContext, hasColor } = found;
  const plan: Plan = describePlan(record, { secrets: session.dispatcher.secrets, diffContext, isInterrupted });
  const exitCode = ended.exitCode || (plan.verdict === 'fails' ? DETAILED_EXIT_CODES.fails : 0);
  let text: string | undefined;
  let markdown: string | undefined;
  return {
    ok: exitCode === 0,
    exitCode,
    detailedExitCode: exitCode || DETAILED_EXIT_CODES[plan.verdict],
    isInterrupted,
    durationMs,
    plan,
    get text() {
      text ??= planText(plan, { cwd, hasColor });
      return text;
    },
    get markdown() {
      markdown ??= planMarkdown(plan, cwd);
      return markdown;
    },
  };
}
