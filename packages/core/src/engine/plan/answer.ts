// Sums up the items of one task on one host, for the report.

import { FREE_FORM } from '../../ansible-syntax/index.js';
import { censorFault, type PlannedChange, type TaskAnswer } from '../../events/index.js';
import type { Signature } from '../../module/index.js';
import type { Leaf } from '../../playbook/index.js';
import type { Basis, PlannedTask } from '../../values/index.js';
import { faultIn, statusOf, type TaskOutcome } from '../task/outcome.js';
import { textOf } from './arguments.js';
import type { Settled } from './settle.js';
import type { Trial } from './trial.js';

export interface TriedItem extends Settled {
  readonly trial: Trial;
  /** The host that the item acts on. */
  readonly host: string;
  /** A command whose `creates` or `removes` is sure to let it run. */
  readonly isGuardedCommand: boolean;
}

interface Ended {
  readonly task: PlannedTask;
  readonly leaf: Leaf;
  readonly module: Signature | undefined;
  readonly outcome: TaskOutcome;
  readonly isRescued: boolean;
  readonly items: readonly TriedItem[];
  readonly basis: Basis;
}

const NO_NOTES: readonly string[] = [];

export function plainAnswer(task: PlannedTask, answer: TaskAnswer['answer']): TaskAnswer {
  const nothing = { waitsOn: undefined, reason: undefined, fault: undefined, assumes: [], notes: NO_NOTES };
  return { task, answer, ...nothing, runsEveryTime: false, onlyChecks: false, didRun: false, mayDependOnPlan: false };
}

export function answerOf({ task, leaf, module, outcome, isRescued, items, basis }: Ended): TaskAnswer {
  const status = statusOf(outcome);
  const notes = new Set(items.flatMap(({ trial }) => [...(trial.findings?.notes ?? [])]));
  if (status === 'failed' && (outcome.isIgnored || isRescued))
    notes.add(`It fails, and the failure is ${outcome.isIgnored ? 'ignored' : 'rescued'}.`);
  const common = {
    ...plainAnswer(task, status === 'changed' ? 'change' : 'no-change'),
    assumes: basis.assumes.includes(task) ? basis.assumes.filter((other) => other !== task) : basis.assumes,
    notes: notes.size > 0 ? [...notes] : NO_NOTES,
    didRun: items.some(({ trial }) => trial.mode === 'real'),
    mayDependOnPlan: items.some(({ trial }) => trial.mayDependOnPlan),
  };
  if (status === 'unreachable')
    return { ...common, answer: 'unknown', waitsOn: task, reason: 'The host cannot be reached.' };
  if (status === 'failed' && !outcome.isIgnored && !isRescued)
    return { ...common, answer: 'error', fault: firstFault(outcome, leaf) };
  const unsure =
    items.find(({ unknown, isEveryRun }) => unknown && !isEveryRun) ?? items.find(({ unknown }) => unknown);
  if (status === 'changed' || unsure?.unknown === undefined) return common;
  const { waitsOn = task, reason } = unsure.unknown;
  const shown = outcome.noLog ? 'The details are hidden by no_log.' : reason;
  const onlyChecks =
    leaf.kind === 'task' &&
    leaf.changedWhen.length === 0 &&
    items.every(
      ({ trial, maySetOtherVariables }) => !maySetOtherVariables && changesNothing(trial.call?.module ?? module),
    );
  return { ...common, answer: 'unknown', waitsOn, reason: shown, runsEveryTime: unsure.isEveryRun, onlyChecks };
}

function changesNothing({ controllerOnly, changesInventory, neverChanges }: Partial<Signature> = {}): boolean {
  return Boolean(neverChanges || (controllerOnly && !changesInventory));
}

export function firstFault(outcome: TaskOutcome, { position }: Leaf): TaskAnswer['fault'] {
  const failed = outcome.items.find((item) => ['failed', 'unreachable'].includes(statusOf(item))) ?? outcome;
  const fault = faultIn(failed, position);
  return outcome.noLog ? censorFault(fault) : fault;
}

/** The changes that no file or other subject stands for: a command, or a module that ran in check mode. */
export function taskChangesOf(task: PlannedTask, items: readonly TriedItem[]): [string, PlannedChange][] {
  const unseen = items.filter(({ outcome, unknown, trial, isGuardedCommand }) => {
    const { mode, findings, hasCheckModeTrue, reach } = trial;
    const isUnseen =
      mode !== 'planned' ||
      findings?.runsCommand ||
      trial.module?.writesOnController ||
      (!findings?.hasRecorded && findings?.sideEffects.length);
    // A guard shows that there is work to do, whatever `changed_when` reports.
    const isDue = statusOf(outcome) === 'changed' || (isGuardedCommand && unknown === undefined && !reach.doubt);
    return isDue && mode !== undefined && !hasCheckModeTrue && isUnseen;
  });
  return [...new Set(unseen.map(({ host }) => host))].map((host) => {
    const own = unseen.filter((item) => item.host === host);
    const isHidden = own.some(({ trial, outcome }) => trial.isHidden || outcome.noLog);
    const diffs = isHidden ? [] : own.flatMap(({ outcome }) => outcome.result.get('diff') ?? []);
    const diff = diffs.length > 0 ? diffs : undefined;
    const fields = isHidden
      ? []
      : own.flatMap(({ trial }) => commandOf(trial)).map((after) => ({ name: 'command', after }));
    const omitted = { diffOmitted: undefined, checksum: undefined };
    return [
      host,
      { kind: 'task', name: task.title, action: 'run', fields, diff, ...omitted, isCertain: true, tasks: [task] },
    ];
  });
}

function commandOf({ call }: Trial): string[] {
  const given = call?.module.runsCommand
    ? [FREE_FORM, 'cmd', 'argv', 'free_form'].map((name) => call.args.get(name))
    : [];
  return given.flatMap((value) => (value === undefined ? [] : textOf(value)));
}
