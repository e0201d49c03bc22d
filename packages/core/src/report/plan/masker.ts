import {
  type Fault,
  maskFault,
  maskLocation,
  type PlannedChange,
  type PlannedTask,
  type TaskAnswer,
} from '../../events/index.js';
import { type Secrets, STARS } from '../../secrets/index.js';
import type { PlanAnswer, PlanChange, PlanFault, PlanTask } from './data.js';
import { diffMasker, type MaskedDiff, withoutUrlPasswords } from './diffs.js';
import { remembered, TextIds } from './text-ids.js';

/** Turns the parts of a plan's record into masked data. Hosts share the objects of equal parts, to save memory. */
export class PlanMasker {
  /** Each task that a part has referred to. */
  readonly tasks = new Map<number, PlanTask>();
  readonly #answers = new Map<string, PlanAnswer>();
  readonly #changes = new Map<string, PlanChange>();
  readonly #variants = new TextIds();
  readonly #maskDiff: ReturnType<typeof diffMasker>;

  constructor(
    private readonly secrets: Secrets,
    diffContext: number,
  ) {
    this.#maskDiff = diffMasker(secrets, diffContext);
  }

  answer({ task, answer, waitsOn, reason, fault, assumes, notes, ...marks }: TaskAnswer): PlanAnswer {
    const masked: PlanAnswer = {
      task: this.#idOf(task),
      answer,
      ...(waitsOn && { waitsOn: this.#idOf(waitsOn) }),
      ...(reason !== undefined && { reason: this.#mask(reason) }),
      ...(fault && { fault: this.fault(fault) }),
      ...(assumes.length > 0 && { assumes: assumes.map(this.#idOf) }),
      ...(notes.length > 0 && { notes: notes.map(this.#mask) }),
      ...(marks.runsEveryTime && { runsEveryTime: true }),
      ...(marks.onlyChecks && { onlyChecks: true }),
      ...(marks.didRun && { didRun: true }),
      ...(marks.mayDependOnPlan && { mayDependOnPlan: true }),
    };
    return remembered(this.#answers, JSON.stringify(masked), () => masked);
  }

  change(change: PlannedChange): PlanChange {
    const diff = change.diff === undefined ? undefined : this.#maskDiff(change.diff);
    const tasks = change.tasks.map(this.#idOf);
    return remembered(this.#changes, JSON.stringify({ ...change, diff: diff?.key, tasks }), () => ({
      kind: change.kind,
      name: this.#mask(change.name),
      action: change.action,
      fields: change.fields.map((field) => this.#field(field)),
      ...this.#content(change, diff),
      isCertain: change.isCertain,
      tasks,
    }));
  }

  fault(fault: Fault): PlanFault {
    const { code, message, hint, location } = maskFault(fault, this.secrets);
    return { code, message, ...(hint !== undefined && { hint }), ...(location && { position: location }) };
  }

  #content({ checksum, diffOmitted }: PlannedChange, diff: MaskedDiff | undefined): Partial<PlanChange> {
    const omitted = diffOmitted ?? (diff?.isMasked ? 'masked' : undefined);
    // A checksum lets its reader test guesses at a secret. Content that has no diff cannot be searched for one.
    const isSafe = diff === undefined ? this.secrets.isEmpty : !diff.holdsSecret;
    return {
      ...(diff?.text && { diff: diff.text }),
      ...(omitted && { diffOmitted: omitted }),
      ...(checksum !== undefined && isSafe && { checksum }),
      ...(checksum !== undefined && diffOmitted && { variant: this.#variants.of(checksum) }),
    };
  }

  /** What a secret replaces was a secret too. */
  #field({ name, before, after }: PlannedChange['fields'][number]): PlanChange['fields'][number] {
    const masked = after === undefined ? undefined : this.#mask(after);
    return {
      name,
      ...(before !== undefined && { before: masked === after ? this.#mask(before) : `${STARS} (old)` }),
      ...(masked !== undefined && { after: masked }),
    };
  }

  readonly #idOf = ({ id, title, action, isHandler, location }: PlannedTask): number => {
    if (this.tasks.has(id)) return id;
    const position = maskLocation(location, this.secrets);
    this.tasks.set(id, { id, name: this.#mask(title), action, isHandler, ...(position && { position }) });
    return id;
  };

  readonly #mask = (text: string): string => withoutUrlPasswords(this.secrets.mask(text));
}
