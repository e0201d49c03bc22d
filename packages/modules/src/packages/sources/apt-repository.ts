import { posix } from 'node:path';
import {
  defineModule,
  type ModuleContext,
  ModuleError,
  type ModuleResult,
  type PlainObject,
  param,
  type Value,
} from '@tsible/core/module';
import { invalidOption, requireOneLine } from '../../shared/options.js';
import { applyChanges, linesOf, TextFile, textOf } from '../../shared/text-file.js';
import { updateLists } from '../apt/cache.js';
import { editSource, formatSource, linesFor, parseSourceLine, type SourceLine, suggestedName } from './one-line.js';

const FOLDER = '/etc/apt/sources.list.d';

const repositoryParams = {
  repo: param.str({ required: true }),
  state: param.choice(['absent', 'present'], { default: 'present' }),
  filename: param.str(),
  mode: param.raw(),
  update_cache: param.bool({ default: true, aliases: ['update-cache'] }),
  update_cache_retries: param.int({ default: 5 }),
  update_cache_retry_max_delay: param.int({ default: 12 }),
  // These two concern only a PPA.
  codename: param.str(),
  validate_certs: param.bool({ default: true }),
  // Accepted and has no effect, since Python's apt library is never used.
  install_python_apt: param.bool({ default: true }),
};

type Context = ModuleContext<typeof repositoryParams>;

interface Edit {
  readonly path: string;
  readonly mode?: Value | undefined;
  apply(text: string): string;
}

export const aptRepository = defineModule({
  name: 'ansible.builtin.apt_repository',
  checkMode: true,
  plans: true,
  params: repositoryParams,
  async run(context) {
    const repo = context.params.repo.trim();
    if (repo.startsWith('ppa:')) {
      const hint = 'Add its deb line, with its key, through deb822_repository.';
      throw new ModuleError('option-unimplemented', "A 'ppa:' source is not implemented.", { hint });
    }
    requireOneLine({ repo });
    const wanted = parseSourceLine(repo);
    if (!wanted?.enabled) throw invalidOption(`Invalid repository string: ${repo}`, 'It starts with deb or deb-src.');
    return context.host.withLock(FOLDER, () => converge(context, wanted));
  },
});

async function converge(context: Context, wanted: SourceLine): Promise<ModuleResult> {
  const { host, params, checkMode } = context;
  const { files } = await host.files.survey({ read: ['/etc/apt/sources.list', `${FOLDER}/*.list`] });
  const edited = await Promise.all(
    editsFor(files, wanted, params).map(async ({ path, apply, mode }) => {
      const file = await TextFile.read(host, path, { mode });
      return { path, file, text: apply(file.text) };
    }),
  );
  const changed = await applyChanges(
    context,
    edited.flatMap(({ file, text }) => (text === '' ? file.removal() : file.changesFor(text))),
  );
  if (changed && params.update_cache && !checkMode)
    await updateOrUndo(
      context,
      edited.map(({ file }) => file),
    );
  return {
    changed,
    repo: params.repo,
    state: params.state,
    sources_added: edited.flatMap(({ path, file }) => (file.text === '' ? path : [])),
    sources_removed: edited.flatMap(({ path, text }) => (text === '' ? path : [])),
    // Ansible's diff shows only the files that are created or removed (modules/apt-sources).
    diff: edited
      .filter(({ file, text }) => file.text === '' || text === '')
      .map(({ file, text }) => diffOf(file, text)),
  };
}

function editsFor(
  files: ReadonlyMap<string, string>,
  wanted: SourceLine,
  { state, filename, mode }: Context['params'],
): Edit[] {
  const { source } = wanted;
  const having = (enabled: boolean): string[] =>
    [...files].flatMap(([path, text]) => (linesFor(text, source).some((line) => line.enabled === enabled) ? path : []));
  if (state === 'absent')
    return having(true).map((path) => ({
      path,
      apply: (text) => editSource(text, source, ({ enabled }, line) => (enabled ? [] : [line])),
    }));
  if (having(true).length > 0) return [];
  const [disabled] = having(false);
  if (disabled)
    return [{ path: disabled, apply: (text) => editSource(text, source, (found) => [formatSource(found)]) }];
  const path = posix.resolve(FOLDER, `${filename ?? suggestedName(source)}.list`);
  return [
    { path, mode: mode ?? (files.has(path) ? undefined : 0o644), apply: (text) => textOf([...linesOf(text), source]) },
  ];
}

/** A source that cannot be fetched would fail every later update, so it is rolled back. */
async function updateOrUndo(context: Context, originals: readonly TextFile[]): Promise<void> {
  const { host, params } = context;
  if (host.plan) {
    host.plan.record('setting', "apt's package lists", { text: 'current' }, { text: 'refreshed' });
    host.plan.noteAssumption('apt must be able to fetch its sources.');
    return;
  }
  try {
    await updateLists({ ...context, params: { ...params, lock_timeout: 60 } });
  } catch (error) {
    for (const { state, exists, text } of originals) {
      const file = await TextFile.read(host, state.path, { mode: state.followed?.mode });
      await host.files.change(exists ? file.changesFor(text) : file.removal());
    }
    throw error;
  }
}

function diffOf(file: TextFile, text: string): PlainObject {
  return {
    ...file.diff(text),
    ...(file.text === '' && { before_header: '/dev/null' }),
    ...(text === '' && { after_header: '/dev/null' }),
  };
}
