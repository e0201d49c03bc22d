import { defineAction, ModuleError, type ModuleResult, splitShellWords } from '@tsible/core/module';
import { flagWith, invalidOption } from '../../shared/options.js';
import { createVirtualenv, findPip, listPackages, runTool, toolFailure, virtualenvPath } from './environment.js';
import { type PipContext, pipParams } from './params.js';
import { planPip } from './planned.js';
import { hasSpecifier, isSatisfied, splitRequirements } from './requirement.js';

const VERBS = {
  present: ['install'],
  absent: ['uninstall', '-y'],
  latest: ['install', '-U'],
  forcereinstall: ['install', '-U', '--force-reinstall'],
};

export const pip = defineAction({
  name: 'ansible.builtin.pip',
  checkMode: true,
  plans: true,
  params: pipParams,
  requiredOneOf: [['name', 'requirements']],
  mutuallyExclusive: [
    ['name', 'requirements'],
    ['executable', 'virtualenv'],
  ],
  async run(context) {
    const { params, checkMode, warn } = context;
    const wanted = requirementsOf(params);
    if (context.host.plan) return planPip(context, context.host.plan, wanted);
    const virtualenv = await virtualenvPath(context);
    const found = await findPip(context, virtualenv);
    if (!found && checkMode) return { changed: true };
    const creation = !found && virtualenv ? await createVirtualenv(context, virtualenv) : undefined;
    const program = found ?? (await findPip(context, virtualenv));
    if (!program) throw new ModuleError('program-missing', `Unable to find pip in the virtualenv, ${virtualenv}.`);
    if (wanted.length === 0 && !params.requirements) {
      warn('No valid name or requirements file found.');
      return { changed: !found };
    }
    if (checkMode) return simulate(context, program, wanted);
    const { changed, cmd, stdout, stderr } = await converge(context, program, wanted);
    const { name = null, version = null, requirements = null, state } = params;
    const output = { stdout: (creation?.stdout ?? '') + stdout, stderr: (creation?.stderr ?? '') + stderr };
    return {
      changed: changed || !found,
      cmd,
      name,
      version,
      state,
      requirements,
      virtualenv: params.virtualenv ?? null,
      ...output,
    };
  },
});

function requirementsOf({ name = [], version, state }: PipContext['params']): string[] {
  const names = splitRequirements(name);
  if (version === undefined) return names;
  if (state === 'latest') throw invalidOption('version is incompatible with state=latest');
  if (names.length > 1 || names.some(hasSpecifier))
    throw invalidOption(
      "'version' is ambiguous beside several packages or a version in 'name'.",
      "Write each version in 'name'.",
    );
  return names.map((one) => (version === '' || hasSpecifier(version) ? one + version : `${one}==${version}`));
}

async function converge(context: PipContext, program: readonly string[], wanted: readonly string[]) {
  const { state, extra_args = '', editable, requirements } = context.params;
  const extra = splitShellWords(extra_args);
  const names = editable && !extra.includes('-e') ? wanted.flatMap((name) => ['-e', name]) : wanted;
  const cmd = [...program, ...VERBS[state], ...extra, ...names, ...flagWith('-r', requirements)];
  // pip reinstalls from version control every time, so only the package list shows a change.
  const isOpaque =
    state !== 'absent' && (Boolean(requirements) || wanted.some((name) => /^(?:svn|git|hg|bzr)\+/.test(name)));
  const before = isOpaque ? await listPackages(context, program) : undefined;
  const result = await runTool(context, cmd, { live: true });
  const { rc, stdout, stderr } = result;
  if (rc !== 0 && !(state === 'absent' && /not installed/.test(stdout + stderr))) throw toolFailure(cmd, result);
  const said = stdout.includes(state === 'absent' ? 'Successfully uninstalled' : 'Successfully installed');
  return { changed: isOpaque ? before !== (await listPackages(context, program)) : said, cmd, stdout, stderr };
}

async function simulate(
  context: PipContext,
  program: readonly string[],
  wanted: readonly string[],
): Promise<ModuleResult> {
  const { state, extra_args, requirements } = context.params;
  if (extra_args || requirements || state === 'latest' || state === 'forcereinstall') return { changed: true };
  const stdout = await listPackages(context, program);
  const changed = wanted.some((requirement) => isSatisfied(requirement, stdout) !== (state === 'present'));
  return { changed, cmd: [...program, 'list', '--format=freeze'].join(' '), stdout, stderr: '' };
}
