import {
  type CommandResult,
  commandFailure,
  defineModule,
  type ModuleContext,
  ModuleError,
  type ModuleResult,
  param,
  repr,
} from '@tsible/core/module';
import { flagsOn, requireNoDash } from '../shared/options.js';
import { requireProgram } from '../shared/program.js';
import {
  convergePackages,
  PACKAGE_STATES,
  PARSABLE_LOCALE,
  packageNames,
  packageState,
  type Transaction,
} from './converge.js';

const apkParams = {
  name: param.list(param.str()),
  state: param.choice(PACKAGE_STATES, { default: 'present' }),
  repository: param.list(param.str(), { default: [], nullable: true }),
  update_cache: param.bool({ default: false }),
  no_cache: param.bool({ default: false }),
  upgrade: param.bool(),
  available: param.bool({ default: false }),
  world: param.str({ default: '/etc/apk/world' }),
};

type Context = ModuleContext<typeof apkParams>;

export const apk = defineModule({
  name: 'community.general.apk',
  installsPackages: true,
  checkMode: true,
  subject: { kind: 'package', option: 'name' },
  params: apkParams,
  requiredOneOf: [['name', 'update_cache', 'upgrade']],
  async run(context) {
    const { params, checkMode } = context;
    const names = packageNames(params.name).flatMap((name) => name.split(/\s+/));
    for (const name of names) requireNoDash({ name });
    if (params.upgrade && names.length > 0)
      throw new ModuleError('option-conflict', 'parameters are mutually exclusive: name|upgrade');
    if (params.update_cache) {
      const { stdout = '', stderr = '' } = checkMode
        ? {}
        : await runApk(context, ['update'], 'could not update package db');
      if (names.length === 0 && !params.upgrade)
        return { changed: true, msg: 'updated repository indexes', stdout, stderr };
    }
    if (params.upgrade) {
      const result = await transact(
        context,
        ['upgrade', ...flagsOn({ '--available': params.available })],
        'failed to upgrade packages',
      );
      return { ...result, msg: result.changed ? 'upgraded packages' : 'packages already upgraded' };
    }
    const state = packageState(params.state);
    const present = await findPresent(context, names);
    const unchanged = (): ModuleResult => ({
      changed: false,
      msg: `package(s) already ${state === 'absent' ? 'removed' : 'installed'}`,
    });
    const apply = async (transaction: Transaction<string>) =>
      (await applyTransaction(context, transaction)) ?? unchanged();
    return convergePackages({ has: (name) => present.includes(name), apply, unchanged }, names, state);
  },
});

/**
 * A package installed only as a dependency does not count as present, since apk would remove it with its dependents.
 */
async function findPresent({ host, params }: Context, names: readonly string[]): Promise<string[]> {
  const queries = names.map((name) => ({ argv: ['apk', 'info', '--installed', name] }));
  const readWorld = { argv: ['cat', '--', params.world], env: PARSABLE_LOCALE };
  const [world, ...answers] = await host.runAll([readWorld, ...queries]);
  if (world && world.rc !== 0 && !world.stderr.includes('No such file')) throw commandFailure(readWorld, world);
  const chosen = (world?.stdout ?? '').split(/\s+/).flatMap((entry) => [entry, entry.replace(/[@=<>~].*/, '')]);
  const installed = names.filter((_, at) => answers[at] && queries[at] && isInstalled(queries[at].argv, answers[at]));
  return packageState(params.state) === 'absent' ? installed : installed.filter((name) => chosen.includes(name));
}

/** For a package that is not installed, apk exits with 1 and prints at most warnings. */
function isInstalled(argv: readonly string[], answer: CommandResult): boolean {
  const { rc, stderr } = requireProgram('apk', answer);
  if (rc > 1 || (rc === 1 && /^(?!WARNING)\S/m.test(stderr))) throw commandFailure({ argv }, answer);
  return rc === 0;
}

/** Returns `undefined` if all packages to upgrade are already up to date. */
async function applyTransaction(
  context: Context,
  { install, upgrade, remove }: Transaction<string>,
): Promise<ModuleResult | undefined> {
  const names = [...install, ...upgrade, ...remove];
  const verb =
    remove.length > 0
      ? ['del', '--purge']
      : ['add', ...flagsOn({ '--upgrade': packageState(context.params.state) === 'latest' })];
  const result = await transact(
    context,
    [...verb, ...names],
    `failed to ${remove.length > 0 ? 'remove' : 'install'} ${repr(names)}`,
  );
  if (!result.changed && install.length === 0) return undefined;
  return {
    ...result,
    changed: true,
    msg: `${remove.length > 0 ? 'removed' : 'installed'} ${repr(names)} package(s)`,
  };
}

async function transact(context: Context, args: readonly string[], failure: string): Promise<ModuleResult> {
  const { stdout, stderr } = await runApk(context, [...args, ...flagsOn({ '--simulate': context.checkMode })], failure);
  const packages = Array.from(stdout.matchAll(/^\(\s*\d+\/\d+\)\s+\S+\s+(\S+)/gm), ([, name = '']) => name);
  return { changed: packages.length > 0, packages, stdout, stderr };
}

async function runApk({ host, params }: Context, args: readonly string[], failure: string): Promise<CommandResult> {
  const repositories = params.repository.flatMap((url) => ['--repository', url]);
  const options = [
    ...flagsOn({ '--no-cache': params.no_cache }),
    ...repositories,
    ...(repositories.length > 0 ? ['--repositories-file', '/dev/null'] : []),
  ];
  const live = !args.includes('--simulate');
  const result = requireProgram('apk', await host.run(['apk', ...options, ...args], { env: PARSABLE_LOCALE, live }));
  const { rc, stdout, stderr } = result;
  // apk exits with 0 when it keeps a package that another needs.
  if (rc !== 0 || stdout.includes('are not removed due to'))
    throw new ModuleError('apk-failed', failure, { result: { stdout, stderr, packages: [] } });
  return result;
}
