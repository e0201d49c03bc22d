import {
  counted,
  findingsOf,
  findOwnNames,
  headlineOf,
  type PlanFinding,
  placeOf,
  totalsOf,
  withOnlyName,
} from '@tsible/core/text';
import type { Plan } from '@tsible/library';
import { isFailure, type RunState, type Step } from './run.js';

export interface ReviewItem extends PlanFinding {
  readonly kind: 'finding';
  /** The placeholder, if the item has one in place of each host's name. */
  readonly placeholder: string | undefined;
  /** All of its text in lower case, for the filter. */
  readonly searched: string;
}

/** What the view offers once a plan or a failed run has ended. */
export interface Review {
  readonly headline: string;
  readonly totals: string;
  readonly tone: PlanFinding['tone'];
  readonly items: readonly ReviewItem[];
}

type Rewrite = ReturnType<typeof findOwnNames>['rewrite'];

const byName = new Intl.Collator('en', { numeric: true }).compare;
const OUTPUT_LINES = 30;
const PLAN_TONES = { 'nothing-to-do': 'add', changes: 'change', 'cannot-tell': 'unknown', fails: 'error' } as const;
/** Addresses and process ids differ between hosts that have failed in the same way. */
const INCIDENTAL = /\b\d+(?:\.\d+){3}\b(?::\d+| port \d+)?|(?<=[Pp]rocess )\d+/g;

export function reviewOfPlan(plan: Plan, cwd: string): Review {
  const items = findingsOf(plan, cwd).map((finding) => itemOf(finding, plan.placeholder, cwd));
  return { headline: headlineOf(plan), totals: totalsOf(plan), tone: PLAN_TONES[plan.verdict], items };
}

/** The run's failures and then its diffs. Those that are equal apart from the host's own name are one item. */
export function reviewOfRun({ hosts, archives }: RunState, cwd: string): Review {
  const kept = [archives.failures, archives.others].flatMap(({ queue, first }) =>
    queue.slice(first).map(({ step }) => step),
  );
  const firstFailures = [...hosts.values()].flatMap(({ failure }) => failure ?? []);
  const steps = [...new Set([...kept, ...firstFailures])];
  const [failed, changed] = [steps.filter(({ state }) => isFailure(state)), steps.filter(({ diff }) => diff !== '')];
  const { placeholder, rewrite } = findOwnNames((see) => {
    for (const step of failed) failureOf(step, see, cwd);
    for (const step of changed) diffOf(step, see);
  });
  const failures = merged(failed.map((step) => failureOf(step, rewrite, cwd)));
  const diffs = merged(changed.map((step) => diffOf(step, rewrite)));
  return {
    headline: `Failed on ${firstFailures.length} of ${counted(hosts.size, 'host')}.`,
    totals: `${counted(failures.length, 'distinct failure')}, ${counted(diffs.length, 'distinct diff')}.`,
    tone: 'error',
    items: [...failures, ...diffs].map((finding) => itemOf(withOnlyName(finding, placeholder), placeholder, cwd)),
  };
}

interface Keyed {
  readonly key: string;
  readonly finding: PlanFinding;
}

/** Failures are equal if their message and their last line of output are. The details shown are the first host's. */
function failureOf(step: Step, rewrite: Rewrite, cwd: string): Keyed {
  const { host, fault, state } = step;
  const output = step.output === '' ? [] : step.output.trimEnd().split('\n').slice(-OUTPUT_LINES);
  const message = fault?.message ?? '';
  const position = fault?.position;
  const details = [
    ...message.split('\n'),
    ...(position?.sourceLine === undefined ? [] : [`at ${placeOf(position, cwd)}: ${position.sourceLine.trim()}`]),
    ...(fault?.hint === undefined ? [] : `Hint: ${fault.hint}`.split('\n')),
    ...(output.length === 0 ? [] : [`Output on ${host.name}:`, ...output.map((line) => `│ ${line}`)]),
  ];
  const cause = rewrite(host.name, scopeOf(step), `${message}\n${output.at(-1)}`.replace(INCIDENTAL, ''));
  const look = { section: 'Failure', label: state, mark: state === 'failed' ? '✗' : '⊘', tone: 'error' } as const;
  return {
    key: `${scopeOf(step)}\n${cause}`,
    finding: { ...basisOf(step), ...look, remark: message.split('\n')[0] ?? '', details },
  };
}

function diffOf(step: Step, rewrite: Rewrite): Keyed {
  const diff = rewrite(step.host.name, scopeOf(step), step.diff);
  const remark = /^\+\+\+ after: (.*)/m.exec(diff)?.[1] ?? '';
  const look = { section: 'Diff', label: 'diff', mark: '~', tone: 'change' } as const;
  return {
    key: `${scopeOf(step)}\n${diff}`,
    finding: { ...basisOf(step), ...look, remark, diff: diff.trimEnd().split('\n') },
  };
}

function scopeOf({ task: { position, name } }: Step): string {
  return position === undefined ? name : `${position.file}:${position.line}:${position.column}`;
}

function basisOf({ task, host }: Step): Pick<PlanFinding, 'title' | 'details' | 'diff' | 'tasks' | 'hosts'> {
  return { title: task.name, details: [], diff: [], tasks: [task], hosts: [host.name] };
}

function merged(all: readonly Keyed[]): PlanFinding[] {
  const groups = new Map<string, { readonly finding: PlanFinding; readonly hosts: Set<string> }>();
  for (const { key, finding } of all) {
    const group = groups.get(key) ?? { finding, hosts: new Set() };
    groups.set(key, group);
    for (const host of finding.hosts) group.hosts.add(host);
  }
  return Array.from(groups.values(), ({ finding, hosts }) => ({ ...finding, hosts: [...hosts] }));
}

function itemOf(finding: PlanFinding, placeholder: string, cwd: string): ReviewItem {
  const { label, title, remark, details, diff, tasks, hosts } = finding;
  const own = [title, remark, ...details, ...diff].join('\n');
  const sources = tasks.map(({ name, position }) => `${name} ${position === undefined ? '' : placeOf(position, cwd)}`);
  return {
    ...finding,
    kind: 'finding',
    hosts: hosts.toSorted(byName),
    placeholder: own.includes(placeholder) ? placeholder : undefined,
    searched: [label, own, ...sources, ...hosts].join('\n').toLowerCase(),
  };
}
