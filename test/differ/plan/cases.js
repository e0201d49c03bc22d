// Sequences of file and account tasks for one host. None needs a command, so a plan should know all that they do.
import fc from 'fast-check';
import { accountStart, accountSteps, cronStart, cronSteps, keyStart, keySteps } from '../modules/account-steps.js';
import { editStart, editSteps, tableStart, tableSteps } from '../modules/edit-steps.js';
import { fileStart, fileSteps } from '../modules/file-steps.js';
import { weighted } from '../modules/values.js';
import { homeSteps } from './home-steps.js';

export const STEPS_IN_A_CASE = 10;

const PATH_OPTIONS = ['path', 'paths', 'dest', 'src', 'sysctl_file'];

/** Joins starting states. The first to name a path decides what is there. */
const together = (...starts) =>
  fc.tuple(...starts).map((parts) => ({
    ...Object.assign({}, ...parts),
    files: parts.flatMap(({ files = [] }) => files),
    commands: parts.flatMap(({ commands = [] }) => commands),
  }));

/** Each has a weight, a starting state, and weighted steps that suit it. */
const THEMES = [
  [9, fileStart, fileSteps],
  [3, fileStart.map((start) => ({ ...start, user: 'deploy' })), fileSteps],
  [4, editStart, editSteps],
  [4, together(editStart, fileStart), [...editSteps, ...fileSteps]],
  [1, tableStart, tableSteps],
  [6, accountStart, accountSteps],
  [8, together(accountStart, keyStart), [...accountSteps, ...homeSteps, ...keySteps]],
  [1, keyStart, keySteps],
  [1, cronStart, [...cronSteps, ...accountSteps.slice(1)]],
];

export const cases = fc.noBias(
  weighted(
    ...THEMES.map(([weight, start, choices]) => {
      const step = weighted(...choices).filter(isUsable);
      const steps = fc.array(step, { minLength: STEPS_IN_A_CASE, maxLength: STEPS_IN_A_CASE });
      return [weight, fc.record({ start, steps: steps.map((all) => all.map(withinReach)) })];
    }),
  ),
);

/**
 * `unarchive` runs tar. An empty path would lead out of the case's own folder. Only some systems take digits for a new
 * user's name, so a plan does not say.
 */
function isUsable({ module, args }) {
  const hasEmptyPath = PATH_OPTIONS.some((option) => args[option] === '' || args[option] === null);
  return module !== 'unarchive' && !hasEmptyPath && args.name !== '4200';
}

/**
 * `validate` is a command. A plan leaves out backups, whose names have the time in them, so none is made where a later
 * step could list it. Root's own crontab and keys would be shared with other cases.
 */
function withinReach(step, at, steps) {
  const { validate: _, backup, ...args } = step.args;
  const listsFolders = steps.slice(at + 1).some(({ module }) => ['file', 'find', 'copy', 'assemble'].includes(module));
  const isRoots = /cron|authorized_key/.test(step.module) && (args.user === 'root' || (!args.user && !args.cron_file));
  return {
    ...step,
    args: { ...args, ...(backup !== undefined && !listsFolders && { backup }), ...(isRoots && { user: 'keeper' }) },
  };
}

/** The names that a case's accounts, homes and cron files have. Each gets the case's number. */
const NAMES = /\b(?:ann|bob|ops|crew|keeper|fresh|deep|jobs)\b/g;
const IDS = { 4100: 0, 4200: 4, 4201: 5, 4300: 8, 4301: 9 };

export const firstIdOf = (number) => 10_000 + 20 * number;

/** Gives a case folders, names and ids of its own, so that many can share a host and a run. */
export function numbered(input, number) {
  const text = JSON.stringify(input)
    .replace(/\/srv\/(?:case|sources)|(?<=")(?:~|\.|\$HOME)(?=\/)/g, `$&/${number}`)
    .replace(NAMES, `$&_${number}_`)
    .replace(/\b4[123]0[01]\b/g, (id) => firstIdOf(number) + IDS[id])
    .replace(/(?<="|; )crontab (?!-u)/g, `crontab -u keeper_${number}_ `);
  return JSON.parse(text);
}

/** The case that a path or an account belongs to, if any. */
export function numberIn(name) {
  const [, inFolder, inName] = /^\/srv\/(?:case|sources)\/(\d+)|_(\d+)_/.exec(name) ?? [];
  return (inFolder ?? inName) === undefined ? undefined : Number(inFolder ?? inName);
}
