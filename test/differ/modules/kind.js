// Sequences of file, account and package tasks on a random starting state. Results and the host are compared after each.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import fc from 'fast-check';
import { stringify } from 'yaml';
import { environment, withProject } from '../run-playbook.js';
import { withOnePartRemoved } from '../shrink.js';
import { accountStart, accountSteps, cronStart, cronSteps, keyStart, keySteps } from './account-steps.js';
import { editStart, editSteps, tableStart, tableSteps } from './edit-steps.js';
import { fileStart, fileSteps } from './file-steps.js';
import { KNOWN } from './known.js';
import { packageStart, packageSteps, sourceStart, sourceSteps } from './package-steps.js';
import { startTwinHosts } from './twin-hosts.js';
import { weighted } from './values.js';

const STEPS_IN_A_CASE = 5;
const COLLECTIONS = ['ansible.posix', 'community.general'];

/** Each has a weight, a starting state, and weighted steps that suit it. */
const THEMES = [
  [16, fileStart, fileSteps],
  [8, editStart, editSteps],
  [2, tableStart, tableSteps],
  [5, accountStart, accountSteps],
  [2, keyStart, keySteps],
  [2, cronStart, cronSteps],
  [5, packageStart, packageSteps],
  [1, sourceStart, sourceSteps],
];

export const modules = {
  name: 'modules',
  defaultCount: 8,
  batchSize: 40,
  known: KNOWN,

  async open(tools) {
    const missing = await missingCollections(tools.ansible);
    const left =
      missing.length === 0 ? '' : ` This Ansible lacks ${missing.join(' and ')}, whose modules were left out.`;
    return {
      arbitrary: cases((module) => !missing.some((collection) => module.startsWith(`${collection}.`))),
      note: `Each case has ${STEPS_IN_A_CASE} steps.${left}`,
      ...(await startTwinHosts()),
    };
  },

  /** Steps go first, since a run with fewer is quicker. The options that keep a step inside the lab always stay. */
  simplify(input) {
    const { steps } = input;
    if (steps.length > 2) return steps.map((_, at) => ({ ...input, steps: steps.toSpliced(at, 1) }));
    const isOptional = (key, path) =>
      path.at(-1) === 'args'
        ? !['reload', 'update_cache', 'fstab', 'sysctl_file'].includes(key)
        : ['check_mode', 'user', 'mode', 'foreign'].includes(key);
    return withOnePartRemoved(input, isOptional).filter((smaller) => smaller.steps.length > 0);
  },

  show: ({ start, steps }) =>
    `# start: ${JSON.stringify(start)}\n${stringify(steps.map(({ module, args, ...rest }) => ({ [module]: args, ...rest })))}`,
};

function cases(isAvailable) {
  const themes = THEMES.flatMap(([weight, start, choices]) => {
    const usable = choices.filter(([, step]) => isAvailable(fc.sample(step, { seed: 0, numRuns: 1 })[0].module));
    if (usable.length === 0) return [];
    const steps = fc.array(weighted(...usable), { minLength: STEPS_IN_A_CASE, maxLength: STEPS_IN_A_CASE });
    return [[weight, fc.record({ start, steps })]];
  });
  return fc.noBias(weighted(...themes));
}

async function missingCollections({ bin }) {
  const { stdout } = await withProject({}, (home) =>
    spawnSync(join(bin, 'ansible-galaxy'), ['collection', 'list', '--format=json'], {
      env: environment(home),
      encoding: 'utf8',
    }),
  );
  return COLLECTIONS.filter((name) => !stdout?.includes(`"${name}"`));
}
