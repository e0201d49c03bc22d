import { isLeafSelected, leavesOf, type Play, type TagSelection, titleOf } from '../../playbook/index.js';
import { compareText, writtenText } from '../../values/index.js';
import { playHeading } from '../play/play-settings.js';
import type { Project } from '../project/project.js';

export interface PlayListing {
  readonly name: string;
  readonly patterns: readonly string[];
  readonly tags: readonly string[];
  readonly tasks: readonly { readonly title: string; readonly tags: readonly string[] }[];
}

/** Lists the tasks of a play without running it. A dynamic include is listed as one task. */
export async function listPlay(
  project: Project,
  play: Play,
  selection: TagSelection = project.tags,
): Promise<PlayListing> {
  const leaves = [...leavesOf(play.sections.flat(), { bodyOnly: true })].filter((leaf) =>
    isLeafSelected(leaf, selection),
  );
  const tasks = leaves.map((leaf) => ({
    title:
      leaf.name === undefined || leaf.name === '' ? writtenText(leaf.action) : titleOf(leaf, writtenText(leaf.name)),
    tags: leaf.context.tags.toSorted(compareText),
  }));
  return { ...(await playHeading(project, play)), tags: play.context.tags, tasks };
}
