// Removes the temporary directories that interrupted runs left in the usual places.
import type { CommandResult } from '../command.js';
import { pathWord, Script } from './script.js';
import { listTemporaryCommand, parseTemporaryFolders, removeTemporaryCommand, USUAL_PARENTS } from './temporary.js';

interface ScriptJob {
  readonly script: string;
  readonly words: readonly string[];
}

/** Its jobs are plain data, so that the listing can share a round trip with the first request of a run. */
export function leftoverSearch(): {
  readonly listing: ScriptJob;
  removal(listed: CommandResult): ScriptJob | undefined;
} {
  const script = new Script();
  return {
    listing: script.asJob(listTemporaryCommand(USUAL_PARENTS)),
    removal({ stdoutBytes }) {
      const found = parseTemporaryFolders(script.sectionsOf(stdoutBytes));
      const paths = found.flatMap(({ path, isAbandoned, work }) =>
        isAbandoned && work === undefined ? pathWord(path) : [],
      );
      return paths.length === 0 ? undefined : { script: paths.map(removeTemporaryCommand).join('\n'), words: [] };
    },
  };
}
