import { homedir } from 'node:os';
import { join } from 'node:path';

const cache = process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache');

/** The commands of the ansible-core that `.ci/run` installs. */
export const ANSIBLE_BIN = join(process.env.ANSIBLE_TOOLS ?? join(cache, 'tsible/ansible-2.20.3'), 'bin');
