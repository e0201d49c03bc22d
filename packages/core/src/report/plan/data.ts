import type { Location } from '../../errors/index.js';
import type { PlannedChange, TaskAnswer } from '../../events/index.js';

// A plan as masked, plain data. The library's `types/plan.ts` publishes these types, and describes each field.

export type Verdict = 'nothing-to-do' | 'changes' | 'cannot-tell' | 'fails';

export interface PlanData {
  readonly version: 1;
  readonly verdict: Verdict;
  readonly isInterrupted: boolean;
  readonly counts: PlanCounts;
  readonly tasks: readonly PlanTask[];
  readonly placeholder: string;
  readonly groups: readonly PlanGroup[];
  readonly hosts: Readonly<Record<string, PlanHost>>;
}

export interface PlanCounts {
  readonly hosts: Readonly<
    Record<'total' | 'nothingToDo' | 'changes' | 'cannotTell' | 'fails' | 'unreachable', number>
  >;
  readonly changes: Readonly<Record<PlanChange['action'] | 'uncertain', number>>;
  readonly answers: Readonly<Record<'change' | 'noChange' | 'unknown' | 'error' | 'runsEveryTime', number>>;
}

export interface PlanTask {
  readonly id: number;
  readonly name: string;
  readonly action: string;
  readonly isHandler: boolean;
  readonly position?: Location | undefined;
}

export interface PlanFault {
  readonly code: string;
  readonly message: string;
  readonly hint?: string | undefined;
  readonly position?: Location | undefined;
}

export interface PlanHost {
  readonly verdict: Verdict;
  readonly unreachable?: PlanFault | undefined;
  readonly answers: readonly PlanAnswer[];
  readonly changes: readonly PlanChange[];
}

export interface PlanAnswer {
  readonly task: number;
  readonly answer: TaskAnswer['answer'];
  readonly waitsOn?: number | undefined;
  readonly reason?: string | undefined;
  readonly fault?: PlanFault | undefined;
  readonly assumes?: readonly number[] | undefined;
  readonly notes?: readonly string[] | undefined;
  readonly runsEveryTime?: true | undefined;
  readonly onlyChecks?: true | undefined;
  readonly didRun?: true | undefined;
  readonly mayDependOnPlan?: true | undefined;
}

export interface PlanChange {
  readonly kind: PlannedChange['kind'];
  readonly name: string;
  readonly action: PlannedChange['action'];
  readonly fields: PlannedChange['fields'];
  readonly diff?: string | undefined;
  readonly diffOmitted?: PlannedChange['diffOmitted'] | 'masked';
  readonly checksum?: string | undefined;
  readonly variant?: number | undefined;
  readonly isCertain: boolean;
  readonly tasks: readonly number[];
}

export interface GroupAnswer extends PlanAnswer {
  readonly hosts?: readonly string[] | undefined;
}

export interface PlanGroup extends PlanHost {
  readonly hosts: readonly string[];
  readonly answers: readonly GroupAnswer[];
}
