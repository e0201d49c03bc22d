import type { GroupAnswer, PlanAnswer, PlanChange, PlanFault, PlanGroup, PlanHost, PlanTask } from './data.js';
import { findOwnNames, type Rewrite } from './own-names.js';
import { remembered, TextIds } from './text-ids.js';
import { isOpen, routineFilter } from './verdict.js';

type Named = readonly [name: string, host: PlanHost];
type Tasks = ReadonlyMap<number, PlanTask>;

interface Forming {
  readonly first: PlanHost;
  readonly hosts: string[];
  readonly answers: Map<string, { readonly answer: PlanAnswer; readonly hosts: string[] }>;
  /** The exact reasons why its hosts are unreachable, by message. */
  readonly reasons: Map<string, PlanFault>;
}

const ADDRESS = /\b\d+(?:\.\d+){3}\b(?::\d+| port \d+)?/g;
const byName = new Intl.Collator('en', { numeric: true }).compare;

/** Groups the hosts that have the same changes, handlers, unknowns and errors. The largest group comes first. */
export function groupHosts(all: readonly Named[], tasks: Tasks): { placeholder: string; groups: PlanGroup[] } {
  const withoutRoutine = routineFilter(all.map(([, host]) => host));
  const hosts = all
    .map(
      ([name, host]): Named => [
        name,
        { ...host, answers: host.answers.filter(isNotable), changes: withoutRoutine(host) },
      ],
    )
    .sort(([a], [b]) => byName(a, b));
  const places = new Map(Array.from(tasks, ([id, task]) => [id, placeKeyOf(task)]));
  const { placeholder, rewrite } = findOwnNames((see) => {
    for (const named of hosts) new HostComparison(named, tasks, places, new TextIds(), see).generalised();
  });
  const ids = new TextIds();
  const forming = new Map<number, Forming>();
  for (const named of hosts) {
    const comparison = new HostComparison(named, tasks, places, ids, rewrite);
    const first = comparison.generalised();
    const { key, answers } = comparison.keysOf(first);
    const group = remembered(
      forming,
      key,
      (): Forming => ({ first, hosts: [], answers: new Map(), reasons: new Map() }),
    );
    const [name, { unreachable }] = named;
    group.hosts.push(name);
    if (unreachable !== undefined) group.reasons.set(unreachable.message, unreachable);
    for (const [id, answer] of answers) remembered(group.answers, id, () => ({ answer, hosts: [] })).hosts.push(name);
  }
  return {
    placeholder,
    groups: Array.from(forming.values(), finished).sort((a, b) => b.hosts.length - a.hosts.length),
  };
}

function isNotable({ answer, assumes, notes, didRun, mayDependOnPlan }: PlanAnswer): boolean {
  return answer !== 'no-change' || (assumes ?? notes ?? didRun ?? mayDependOnPlan) !== undefined;
}

/** Under `serial` and `free`, one task has several ids. */
function placeKeyOf({ position, action }: PlanTask): string {
  return `${position?.file}:${position?.line}:${position?.column}:${action}`;
}

function finished({ first, hosts, answers, reasons }: Forming): PlanGroup {
  const [exact, other] = reasons.values();
  return {
    hosts,
    ...first,
    ...(exact && !other && { unreachable: exact }),
    answers: Array.from(
      answers.values(),
      (one): GroupAnswer => (one.hosts.length === hosts.length ? one.answer : { ...one.answer, hosts: one.hosts }),
    ),
  };
}

/** Puts one host's plan into the form in which it is compared with the others. */
class HostComparison {
  readonly #taskKeys = new Map<number, number>();

  constructor(
    private readonly named: Named,
    private readonly tasks: Tasks,
    private readonly places: ReadonlyMap<number, string>,
    private readonly ids: TextIds,
    private readonly rewrite: Rewrite,
  ) {}

  /** The host's plan, with all of its texts rewritten. */
  generalised(): PlanHost {
    const [, host] = this.named;
    return {
      ...host,
      ...(host.unreachable && { unreachable: this.#fault(withoutAddresses(host.unreachable), undefined) }),
      answers: host.answers.map((answer) => this.#answer(answer)),
      changes: host.changes.map((change) => this.#change(change)),
    };
  }

  /** `key` is equal for the hosts of a group. Each answer has a key too, by which a group merges its hosts' answers. */
  keysOf({ verdict, unreachable, answers, changes }: PlanHost): { key: number; answers: Map<string, PlanAnswer> } {
    const keyed = new Map<string, PlanAnswer>();
    const repeats = new Map<number, number>();
    for (const answer of answers) {
      const id = this.#idOf([
        this.#outcomeOf(answer),
        answer.assumes?.map(this.#taskKey),
        answer.notes,
        marksOf(answer),
      ]);
      repeats.set(id, (repeats.get(id) ?? 0) + 1);
      keyed.set(`${id} ${repeats.get(id)}`, answer);
    }
    const key = this.#idOf([
      verdict,
      unreachable && [unreachable.code, unreachable.message],
      answers.filter((answer) => this.#isDecisive(answer)).map((answer) => this.#outcomeOf(answer)),
      changes.map((change) => this.#changeKey(change)).sort(),
    ]);
    return { key, answers: keyed };
  }

  /** It does not matter which task changes a file, but two commands may have one name. */
  #changeKey(change: PlanChange): number {
    const tasks = change.kind === 'task' ? change.tasks.map(this.#taskKey) : [];
    return this.#idOf({ ...change, tasks, diff: this.ids.of(change.diff ?? '') });
  }

  #isDecisive(answer: PlanAnswer): boolean {
    const isFired = answer.answer === 'change' && this.tasks.get(answer.task)?.isHandler === true;
    return isFired || answer.answer === 'error' || isOpen(answer);
  }

  #outcomeOf({ task, answer, waitsOn, reason, fault }: PlanAnswer): number {
    return this.#idOf([this.#taskKey(task), answer, waitsOn === undefined || this.#taskKey(waitsOn), reason, fault]);
  }

  readonly #taskKey = (id: number): number =>
    remembered(this.#taskKeys, id, () =>
      this.ids.of(`${this.places.get(id)} ${this.#text(id, this.tasks.get(id)?.name ?? '')}`),
    );

  #idOf(parts: object): number {
    return this.ids.of(JSON.stringify(parts));
  }

  #answer(answer: PlanAnswer): PlanAnswer {
    const { task, reason, fault, notes } = answer;
    this.#taskKey(task);
    return {
      ...answer,
      ...(reason !== undefined && { reason: this.#text(task, reason) }),
      ...(fault && { fault: this.#fault(fault, task) }),
      ...(notes && { notes: notes.map((note) => this.#text(task, note)) }),
    };
  }

  /** Equal diffs may be of files that differ elsewhere, so the checksum counts only where it stands in for a diff. */
  #change({ checksum, ...change }: PlanChange): PlanChange {
    const text = (value: string): string => this.#text(change.tasks[0], value);
    return {
      ...change,
      name: text(change.name),
      fields: change.fields.map(({ name, before, after }) => ({
        name,
        ...(before !== undefined && { before: text(before) }),
        ...(after !== undefined && { after: text(after) }),
      })),
      ...(change.diff !== undefined && { diff: text(change.diff) }),
      ...(checksum !== undefined && change.variant !== undefined && { checksum }),
    };
  }

  #fault(fault: PlanFault, task: number | undefined): PlanFault {
    const { message, hint } = fault;
    return {
      ...fault,
      message: this.#text(task, message),
      ...(hint !== undefined && { hint: this.#text(task, hint) }),
    };
  }

  #text(task: number | undefined, text: string): string {
    return this.rewrite(this.named[0], (task === undefined ? undefined : this.places.get(task)) ?? '', text);
  }
}

function withoutAddresses(fault: PlanFault): PlanFault {
  const general = (text: string): string => text.replace(ADDRESS, '<address>');
  return { ...fault, message: general(fault.message), hint: fault.hint && general(fault.hint) };
}

function marksOf({ runsEveryTime, didRun, mayDependOnPlan }: PlanAnswer): unknown[] {
  return [runsEveryTime, didRun, mayDependOnPlan];
}
