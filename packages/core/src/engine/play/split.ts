import type { Position } from '../../errors/index.js';
import type { Play } from '../../playbook/index.js';
import type { Project } from '../project/project.js';
import type { PlaySettings } from './play-settings.js';

/** Warns that something which Ansible applies to all of a play's hosts applies to one slice of them. */
export type SplitWarning = (what: string, position?: Position) => void;

/** There is one only for a play that has hosts in other slices too. It warns of the play's own keywords at once. */
export function splitWarning(
  project: Project,
  play: Play,
  { patterns, serial, maxFailPercentage }: PlaySettings,
  ownHosts: number,
): SplitWarning | undefined {
  if (project.share === undefined || project.selection.hostsOfAllSlices(patterns, true).length === ownHosts)
    return undefined;
  const warn: SplitWarning = (what, position = play.position) =>
    project.warn(`${what} This play also has hosts in other slices.`, position);
  if (serial.some((size) => size !== '100%' && Number.parseInt(size, 10) > 0))
    warn('serial counts only the hosts of this slice, and each slice has a batch under way.');
  if (maxFailPercentage !== undefined) warn('max_fail_percentage counts and stops only the hosts of this slice.');
  return warn;
}
