// Reduces a batch's plan and its run to what must be equal, case by case.
import { isDeepStrictEqual } from 'node:util';
import { numberIn } from './cases.js';
import { foresee } from './foresee.js';
import { readReport, reporterOf, stepName } from './playbook.js';
import { differencesOf, stateOf } from './states.js';

/** Gives the outcomes of the run, and then those of the plan. The three states are as plan_host.py prints them. */
export function outcomesOf(cases, host, { before, plan, afterPlan, runOutput, after }) {
  const [start, end] = [stateOf(before), stateOf(after)];
  const { answers, changes } = plan.hosts[host];
  const names = new Map(plan.tasks.map(({ id, name }) => [id, name]));
  const answerOf = (name, all = answers) => all.find(({ task }) => names.get(task) === name);
  const reportOf = (number) => answerOf(reporterOf(number), plan.hosts[reporterOf(number)]?.answers ?? []);
  const checksums = readReport(reportOf(cases.length)?.fault?.message);
  const foreseen = foresee(start, changes, { checksums, real: end });
  const touched = differencesOf(new Map(Object.entries(before.files)), new Map(Object.entries(afterPlan.files)));
  const [realEffects, plannedEffects] = [differencesOf(start, end), differencesOf(start, foreseen)];

  const pairs = cases.map(({ steps }, number) => {
    // What belongs to no case, such as the group `users`, is held against the first.
    const own = (effects) => effects.filter(([key]) => (numberIn(key.replace(/^\w+ /, '')) ?? 0) === number);
    const results = readReport(new RegExp(`^fatal: \\[${reporterOf(number)}\\].*`, 'm').exec(runOutput)?.[0]);
    const report = reportOf(number);
    const plannedResults = readReport(report?.fault?.message);
    const run = {
      ...stepsOf(steps, (at) => summarise(results[at], results[at].changed ? 'change' : 'no-change')),
      effects: Object.fromEntries(own(realEffects)),
    };
    const planned = {
      ...stepsOf(steps, (at) => {
        const { answer, reason } = answerOf(stepName(number, at)) ?? {};
        return summarise(plannedResults?.[at] ?? { unknown: report?.reason }, reason ? `${answer}: ${reason}` : answer);
      }),
      effects: Object.fromEntries(own(plannedEffects)),
      ...(own(touched).length > 0 && { touched: own(touched).map(([path]) => path) }),
    };
    const failed = results.filter((result) => result.failed).length > steps.length / 2;
    return [
      { failed, ...onlyDiffering(run, planned), detail: detailOf(results, own(realEffects)) },
      { failed, ...onlyDiffering(planned, run), detail: detailOf(plannedResults ?? [], []) },
    ];
  });
  return [pairs.map(([run]) => run), pairs.map(([, planned]) => planned)];
}

function stepsOf(steps, describe) {
  return Object.fromEntries(steps.map((_, at) => [`step ${at + 1}`, describe(at)]));
}

/** An ignored failure may have either definite answer. */
function summarise({ msg: _, ...result }, answer) {
  const kept = Object.entries(result).filter(([, value]) => value !== null);
  return {
    answer: result.failed && /^(?:no-)?change$/.test(answer) ? 'definite' : answer,
    ...Object.fromEntries(kept),
  };
}

/** What both sides agree on would only bury the difference. */
function onlyDiffering(own, other) {
  const differing = (one, two) => Object.entries(one).filter(([key, value]) => !isDeepStrictEqual(value, two[key]));
  const parts = differing(own, other).map(([key, value]) =>
    key === 'effects' ? [key, Object.fromEntries(differing(value, other.effects))] : [key, value],
  );
  return Object.fromEntries(parts);
}

/** The messages of the failures, with counts for the totals, which are not printed. */
function detailOf(results, effects) {
  const count = (items, fits) => items.filter(fits).length;
  const counts = {
    changed: count(results, ({ changed }) => changed),
    ok: count(results, ({ changed, failed }) => !changed && !failed),
    failed: count(results, ({ failed }) => failed),
    files: count(effects, ([key]) => key.startsWith('/')),
    accounts: count(effects, ([key]) => !key.startsWith('/')),
  };
  const messages = results.map(({ msg = '' }) => String(msg).slice(0, 200));
  return Object.defineProperty(messages, 'counts', { value: counts });
}
