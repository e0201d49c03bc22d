// Tells a task when what it has read of a file may not be what a run would find.
import type { TaskFindings } from '../task-findings.js';
import type { Place } from './walk.js';

const ACCOUNT_FILES = /^\/etc\/(?:passwd|group|shadow|gshadow|subuid|subgid)$/;

/** What is known of a path, from the planned tree or from the real host alone. */
export type Observation = Pick<Place, 'path' | 'missing' | 'since' | 'doubt'> & { readonly exists: boolean };

export interface Use {
  /** The task compares the file's checksum, as it does before it writes a whole file. */
  readonly isCompared?: boolean;
  readonly isListed?: boolean;
}

export function noteObservation(
  findings: TaskFindings,
  observation: Observation,
  { isCompared = false, isListed }: Use,
): void {
  const { unseen, subjects } = findings.machine;
  const { path, exists, missing, since, doubt } = observation;
  findings.noteUnknown(doubt ?? unseen.mayRewrite(path, since));
  if (exists && isListed) findings.noteUnknown(unseen.mayCreate(path, since));
  if (subjects.hasAccounts && ACCOUNT_FILES.test(path)) {
    const waitsOn = subjects.lastTaskOf(new Set([...subjects.of('user').keys(), ...subjects.of('group').keys()]));
    findings.noteUnknown({ waitsOn, reason: `That task changes ${path}.` });
  }
  const [first] = missing;
  const cause = first === undefined ? undefined : unseen.mayCreate(first, since);
  if (first === undefined || cause === undefined) return;
  findings.identity.beforeFinding?.();
  findings.mayExist.set(first, { cause, isCompared: isCompared && (findings.mayExist.get(first)?.isCompared ?? true) });
}

export function observationOf(place: Place): Observation {
  return { ...place, exists: place.node !== undefined };
}

/** Whether the place's missing directories may come from unseen work. The task then goes on as if they had. */
export function mayGetFolders(
  { machine }: TaskFindings,
  { missing, since }: Pick<Place, 'missing' | 'since'>,
): boolean {
  const parent = missing.at(-2);
  return parent !== undefined && machine.unseen.mayCreate(parent, since) !== undefined;
}
