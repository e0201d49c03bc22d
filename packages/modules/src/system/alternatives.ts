import {
  commandFailure,
  type Dict,
  defineModule,
  type Host,
  type ModuleContext,
  ModuleError,
  type PlainObject,
  param,
  toText,
} from '@tsible/core/module';
import { invalidOption, requireNoDash } from '../shared/options.js';
import { requireProgram } from '../shared/program.js';

const alternativeParams = {
  name: param.str({ required: true }),
  path: param.path(),
  family: param.str(),
  link: param.path(),
  priority: param.int(),
  state: param.choice(['present', 'selected', 'auto', 'absent'], { default: 'selected' }),
  subcommands: param.list(param.dict(), { aliases: ['slaves'] }),
};

type Context = ModuleContext<typeof alternativeParams>;
type Subcommand = Readonly<Record<'name' | 'path' | 'link', string | undefined>>;

interface Alternative {
  readonly priority: number;
  readonly family: string | undefined;
  readonly subcommands: readonly Subcommand[];
}

interface Group {
  readonly mode: string | undefined;
  readonly current: string | undefined;
  readonly link: string | undefined;
  readonly alternatives: ReadonlyMap<string | undefined, Alternative>;
}

interface Step {
  readonly args: readonly string[];
  readonly message: string;
  readonly after: PlainObject;
}

export const alternatives = defineModule({
  name: 'community.general.alternatives',
  checkMode: true,
  subject: { kind: 'path', option: 'link' },
  params: alternativeParams,
  requiredOneOf: [['path', 'family']],
  async run(context) {
    const { params, host, checkMode } = context;
    requireNoDash({ name: params.name });
    const group = await readGroup(host, params.name);
    const steps = [...(await installation(context, group)), ...selection(params, group)];
    for (const { args } of checkMode ? [] : steps) await host.runOrFail(['update-alternatives', ...args]);
    const diff = { before: describe(params, group), after: Object.assign({}, ...steps.map(({ after }) => after)) };
    return {
      changed: steps.length > 0,
      msg: steps.map(({ message }) => message).join(' '),
      diff: steps.length > 0 ? diff : undefined,
    };
  },
});

/** Debian's program and Red Hat's print nearly the same. */
async function readGroup(host: Host, name: string): Promise<Group> {
  const argv = ['update-alternatives', '--display', name];
  const shown = await host.run(argv, { ownPipes: false, env: { LC_ALL: 'C' } });
  const { rc, stdout, stderr } = requireProgram('update-alternatives', shown);
  const isUnknownGroup = /^$|no alternatives for|No such file/.test(stderr.trim());
  if (rc !== 0 && !isUnknownGroup) throw commandFailure({ argv }, shown);
  const links = new Map(
    Array.from(stdout.matchAll(/^\s*(?:slave|follower) (\S+) is (.*)$/gm), ([, name, link]) => [name, link]),
  );
  const entries = stdout.matchAll(/^(\/.*) - (?:family (\S+) )?priority (-?\d+)((?:\n\s+(?:slave|follower) .*)*)/gm);
  const subcommandsIn = (text: string): Subcommand[] =>
    Array.from(text.matchAll(/(?:slave|follower) (\S+): (?!\(null\))(.*)/g), ([, name, path]) => ({
      name,
      path,
      link: links.get(name),
    }));
  return {
    mode: / - (?:status is )?(auto|manual)/.exec(stdout)?.[1],
    current: /link currently points to (.*)/.exec(stdout)?.[1],
    link: /^\s*link \S+ is (.*)/m.exec(stdout)?.[1],
    alternatives: new Map(
      Array.from(entries, ([, path, family, priority, rest = '']) => [
        path,
        { family, priority: Number(priority), subcommands: subcommandsIn(rest) },
      ]),
    ),
  };
}

async function installation({ params, host }: Context, group: Group): Promise<Step[]> {
  const { name, path, family, state } = params;
  if (state === 'absent' || path === undefined) return [];
  const known = group.alternatives.get(path);
  const { priority = known?.priority ?? 50, link = group.link } = params;
  const subcommands = params.subcommands?.map(subcommandOf) ?? known?.subcommands ?? [];
  const has = (wanted: Subcommand): boolean =>
    known?.subcommands.some(
      ({ name, path, link = wanted.link }) => name === wanted.name && path === wanted.path && link === wanted.link,
    ) ?? false;
  if (known?.priority === priority && known.subcommands.length === subcommands.length && subcommands.every(has))
    return [];
  if ((await host.files.inspect([], { exists: [path] })).existing.size === 0)
    throw new ModuleError('file-missing', `Specified path ${path} does not exist`);
  if (!link) throw invalidOption('Needed to install the alternative, but unable to do so as we are missing the link');
  const followers = subcommands.flatMap((one) =>
    one.link ? ['--slave', one.link, one.name ?? '', one.path ?? ''] : [],
  );
  const args = ['--install', link, name, path, String(priority), ...(family ? ['--family', family] : []), ...followers];
  const after = {
    state: 'present',
    path,
    family: family ?? null,
    priority,
    link,
    subcommands: subcommands.length > 0 ? subcommands : undefined,
  };
  return [{ args, message: `Install alternative '${path}' for '${name}'.`, after }];
}

function selection({ name, path, family, state }: Context['params'], { mode, current, alternatives }: Group): Step[] {
  const target = path ?? family ?? '';
  const isCurrent = path === undefined ? alternatives.get(current)?.family === family : current === path;
  if (state === 'selected' && !isCurrent)
    return [{ args: ['--set', name, target], message: `Set alternative '${target}' for '${name}'.`, after: { state } }];
  if (state === 'auto' && mode === 'manual')
    return [{ args: ['--auto', name], message: `Set alternative to auto for '${name}'.`, after: { state: 'present' } }];
  if (state === 'absent' && alternatives.has(target))
    return [
      { args: ['--remove', name, target], message: `Remove alternative '${target}' from '${name}'.`, after: { state } },
    ];
  return [];
}

function describe({ path }: Context['params'], { mode, current, link, alternatives }: Group): PlainObject {
  const known = alternatives.get(path);
  if (known === undefined) return mode === undefined ? {} : { state: 'absent' };
  const { priority, subcommands } = known;
  // Ansible shows `selected` where another path was chosen by hand (modules/system-settings).
  const state = mode === 'manual' && current !== path ? 'selected' : 'present';
  return { state, path, priority, link: link ?? null, subcommands: subcommands.length > 0 ? subcommands : undefined };
}

function subcommandOf(given: Dict): Subcommand {
  const [name, path, link] = ['name', 'path', 'link'].map((key) => toText(given.get(key) ?? ''));
  if (!name || !path || !link || given.size > 3)
    throw invalidOption("Each entry of subcommands takes 'name', 'path' and 'link'.");
  return { name, path, link };
}
