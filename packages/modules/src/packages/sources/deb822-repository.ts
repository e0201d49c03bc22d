import {
  type Change,
  decodeLossless,
  defineModule,
  type ModuleContext,
  type ModuleResult,
  param,
} from '@tsible/core/module';
import { downloadKey } from '../../shared/http/small-download.js';
import { requireOneLine } from '../../shared/options.js';
import { applyChanges, TextFile, textOf } from '../../shared/text-file.js';
import { isArmoured } from '../keys/openpgp.js';

const fieldParams = {
  allow_downgrade_to_insecure: param.bool(),
  allow_insecure: param.bool(),
  allow_weak: param.bool(),
  architectures: param.list(param.str()),
  by_hash: param.bool(),
  check_date: param.bool(),
  check_valid_until: param.bool(),
  components: param.list(param.str()),
  date_max_future: param.int(),
  enabled: param.bool(),
  inrelease_path: param.str(),

  languages: param.list(param.str()),
  name: param.str({ required: true }),
  pdiffs: param.bool(),
  signed_by: param.str(),
  suites: param.list(param.str()),
  targets: param.list(param.str()),
  trusted: param.bool(),
  types: param.list(param.choice(['deb', 'deb-src']), { default: ['deb'] }),
  uris: param.list(param.str()),
};

const deb822Params = {
  ...fieldParams,
  // Accepted and has no effect, since no Python is used.
  install_python_debian: param.bool({ default: false }),
  mode: param.raw({ default: '0644' }),
  state: param.choice(['absent', 'present'], { default: 'present' }),
};

type Context = ModuleContext<typeof deb822Params>;

const KEYRINGS = '/etc/apt/keyrings';
const FIELD_NAMES: Readonly<Record<string, string>> = { name: 'X-Repolib-Name', uris: 'URIs' };

export const deb822Repository = defineModule({
  name: 'ansible.builtin.deb822_repository',
  checkMode: true,
  plans: true,
  params: deb822Params,
  async run(context) {
    const { host, params } = context;
    const slug = params.name
      .toLowerCase()
      .replace(/[_\s]+/g, '-')
      .replace(/[^a-z\d-]/g, '');
    const dest = `/etc/apt/sources.list.d/${slug}.sources`;
    if (params.state === 'absent') return remove(context, dest, slug);
    const { mode, state: _, signed_by, ...fields } = params;
    requireOneLine(fields);
    const key = signed_by && /^\w+:\/\//.test(signed_by) ? await planKey(context, signed_by, slug) : undefined;
    const repo = formatStanza({ ...fields, signed_by: key?.path ?? signed_by });
    const file = await TextFile.read(host, dest, { mode });
    const changed = await applyChanges(context, [...(key?.changes ?? []), ...file.changesFor(repo)]);
    return { changed, repo, dest, key_filename: key?.path ?? (signed_by?.startsWith('/') ? signed_by : null) };
  },
});

async function remove(context: Context, dest: string, slug: string): Promise<ModuleResult> {
  const keys = ['asc', 'gpg'].map((suffix) => `${KEYRINGS}/${slug}.${suffix}`);
  const { existing } = await context.host.files.inspect([], { exists: [dest, ...keys] });
  const changed = await applyChanges(
    context,
    [...existing].map((path) => ({ kind: 'remove', path })),
  );
  return { changed, repo: null, dest, key_filename: keys[1] };
}

async function planKey(context: Context, url: string, slug: string): Promise<{ path: string; changes: Change[] }> {
  const key = await downloadKey(context, url, true);
  const path = `${KEYRINGS}/${slug}.${isArmoured(key) ? 'asc' : 'gpg'}`;
  const file = await TextFile.read(context.host, path, { mode: 0o644 });
  // apt reads keys as an unprivileged user, so new directories must be readable.
  const folder = file.state.missingParents.map(
    (parent): Change => ({ kind: 'set', paths: [parent], attributes: { mode: 0o755 } }),
  );
  return { path, changes: [...file.changesFor(decodeLossless(key)), ...folder] };
}

function formatStanza(
  fields: Readonly<Record<string, string | number | boolean | readonly string[] | undefined>>,
): string {
  const lines = Object.keys(fieldParams).flatMap((key) => {
    const value = fields[key];
    if (value === undefined) return [];
    const name = FIELD_NAMES[key] ?? key.replaceAll('_', '-').replace(/\b\w/g, (letter) => letter.toUpperCase());
    const text = typeof value === 'boolean' ? (value ? 'yes' : 'no') : [value].flat().join(' ').trim();
    if (!text.includes('\n')) return `${name}: ${text}`;
    return [`${name}:`, ...text.split('\n').map((line) => `    ${line.trim() || '.'}`)];
  });
  return textOf(lines);
}
