import { TsibleError } from '../errors/index.js';
import { fullDisk } from './disk.js';
import type { Cause, Failure } from './failure.js';
import { missingKind, portWithoutProtocol } from './kubernetes.js';
import { unresolvedName } from './names.js';
import { droppedConnection, goneUrl } from './network.js';
import { packageLock } from './package-lock.js';
import { foreignProgram } from './program.js';
import { missingBecome, missingSudoRight } from './rights.js';

export type { Failure } from './failure.js';

export interface Diagnosis {
  readonly cause: string;
  readonly hint: string;
}

/** Basic causes come first, since a full disk or a dead resolver produces many other errors. */
const CAUSES: readonly Cause[] = [
  missingSudoRight,
  foreignProgram,
  fullDisk,
  unresolvedName,
  missingBecome,
  packageLock,
  goneUrl,
  portWithoutProtocol,
  missingKind,
  droppedConnection,
];

export function hasKnownSigns(text: string): boolean {
  return CAUSES.some(({ symptoms }) => symptoms.test(text));
}

/**
 * Returns the first cause that checks on the host confirm. A check that fails is ignored, so it never hides the task's
 * own error.
 */
export async function diagnose(failure: Failure): Promise<Diagnosis | undefined> {
  for (const cause of CAUSES.filter(({ symptoms }) => symptoms.test(failure.text))) {
    const hint = await cause
      .examine(failure)
      .catch((error: unknown) => (error instanceof TsibleError ? undefined : Promise.reject(error)));
    if (hint !== undefined) return { cause: cause.name, hint };
  }
  return undefined;
}
