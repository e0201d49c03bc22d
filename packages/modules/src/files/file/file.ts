import { posix } from 'node:path';
import { defineModule, type ModuleResult } from '@tsible/core/module';
import { describeFile, stateOf } from '../../shared/describe.js';
import { changeOrCleanUp, joinPath } from '../../shared/folders.js';
import { planHardLink, planLink } from './links.js';
import { conflict, type ObservedFile, observeFile, type Plan } from './observed.js';
import { fileParams } from './params.js';
import { planAbsent, planDirectory, planFile, planTouch } from './states.js';

const PLANNERS = {
  absent: planAbsent,
  directory: planDirectory,
  file: planFile,
  hard: planHardLink,
  link: planLink,
  touch: planTouch,
};

export const file = defineModule({
  name: 'ansible.builtin.file',
  checkMode: true,
  plans: true,
  subject: { kind: 'path', option: 'path' },
  readsAhead: true,
  params: fileParams,
  async run(context) {
    const { params } = context;
    const options = { ...params, src: params.src || undefined };
    let observed = await observeFile(context, options);
    if (params.state === 'hard' && options.src !== undefined && observed.file.isDirectory) {
      observed = await observeFile(context, { ...options, path: joinPath(params.path, posix.basename(options.src)) });
    }
    return carryOut(observed, await PLANNERS[wantedState(observed)](observed));
  },
});

/** Without `state`, a path keeps its current type. */
function wantedState({ file, options: { state: given, recurse, src } }: ObservedFile): keyof typeof PLANNERS {
  const state = given ?? (file.stat ? stateOf(file.stat) : recurse ? 'directory' : 'file');
  if (recurse && state !== 'directory') throw conflict("recurse option requires state to be 'directory'", file);
  if (src !== undefined && state !== 'link' && state !== 'hard') {
    throw conflict("src option requires state to be 'link' or 'hard'", file);
  }
  return state;
}

async function carryOut({ context, file: { resolves } }: ObservedFile, plan: Plan): Promise<ModuleResult> {
  const { host, checkMode, diffMode } = context;
  const { changes, result, subject } = plan;
  const changed = changes.length > 0;
  const { stat } =
    changed && !checkMode
      ? await changeOrCleanUp(host, changes, subject.path)
      : { stat: subject.stat?.kind === 'link' && !resolves ? undefined : subject.stat };
  const [before, after] = [plan.before, plan.after].map((side) => ({ path: subject.path, ...side }));
  return { changed, ...result, ...describeFile(stat), diff: diffMode ? { before, after } : undefined };
}
