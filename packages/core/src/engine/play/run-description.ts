import { createHash } from 'node:crypto';
import { relative } from 'node:path';
import { leavesOf, type Playbook } from '../../playbook/index.js';
import { asWritten, type Raw, repr } from '../../values/index.js';
import type { Project } from '../project/project.js';

/** What all slices of one run must have in common. `tsible-merge` shows these keys when they differ. */
export function describeRun(
  { variables, tags, options }: Project,
  playbooks: readonly Playbook[],
  startAtTask: string | undefined,
): Record<string, string> {
  const plays = playbooks.flatMap((playbook) => playbook.plays);
  const content = plays.map(({ keywords, sections, handlers, roles }): Raw[] => [
    keywords,
    [...leavesOf([...sections.flat(), ...handlers.flat()])].map(({ written }) => written),
    roles.map(({ defaults, vars }) => [defaults, vars]),
  ]);
  return {
    '--check': String(variables.choices.checkMode),
    '--tags': tags.only.toSorted().join(),
    '--skip-tags': tags.skip.toSorted().join(),
    '--limit': options.limit ?? '',
    '--start-at-task': startAtTask ?? '',
    inventory: variables.inventorySources.map((source) => relative(options.cwd, source)).join(),
    'digest of the extra variables': shortDigest(
      [...variables.extraVars].map((entry) => repr(asWritten([...entry]))).sort(),
    ),
    'digest of the plays and roles': shortDigest(content),
  };
}

/** Sixteen bits are enough to tell runs apart, and too few to confirm a guessed password among the values. */
function shortDigest(raw: Raw): string {
  return createHash('sha256')
    .update(repr(asWritten(raw)))
    .digest('hex')
    .slice(0, 4);
}
