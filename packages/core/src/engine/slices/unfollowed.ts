import { join, resolve } from 'node:path';
import { isFile } from '../../files/index.js';
import { globFiles } from '../../template/index.js';
import { writtenText } from '../../values/index.js';
import { searchPathOf } from '../../vars/index.js';
import type { SliceConflict } from '../play/split.js';
import type { Visit } from '../preflight/visit.js';
import type { Project } from '../project/project.js';
import { argumentOf } from '../project/written-task.js';

const ACROSS_HOSTS = /^[^#\n]*\b(run_once|throttle|any_errors_fatal|add_host):(?!\s*(?:false|no)\b)/im;
const PLAYBOOK = /^[\s-]*(?:hosts|(?:[\w.]+\.)?import_playbook):/m;

/** For an include whose file is chosen at run time, searches the text of every file that its name could match. */
export function conflictsInUnfollowed(
  project: Project,
  { leaf, play }: Visit,
  visits: readonly Visit[],
): SliceConflict[] {
  const pattern = writtenText(argumentOf(leaf, 'file') ?? '').replace(/\{\{.*?\}\}/gs, '*');
  const checked = new Set(visits.map((visit) => visit.leaf.position?.source.path));
  const folders = searchPathOf(leaf.context, play.directory).flatMap((folder) => [folder, join(folder, 'tasks')]);
  const paths = new Set(folders.flatMap((folder) => globFiles(resolve(folder, pattern), folder)));
  return [...paths]
    .filter((path) => /\.ya?ml$/.test(path) && !checked.has(path) && isFile(path))
    .flatMap((path) => {
      const text = project.loader.read(path).toString();
      const keyword = PLAYBOOK.test(text) ? undefined : ACROSS_HOSTS.exec(text)?.[1];
      return keyword === undefined
        ? []
        : { message: `it may include ${path}, which has ${keyword}`, position: leaf.position };
    });
}
