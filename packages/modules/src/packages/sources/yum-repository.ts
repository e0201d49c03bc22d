import { defineModule, type ModuleContext, ModuleError, type ModuleResult, param } from '@tsible/core/module';
import { attributeParams } from '../../shared/attributes.js';
import { printable } from '../../shared/diff.js';
import { joinPath } from '../../shared/folders.js';
import { invalidOption, requireNotEmpty, requireOneLine, requireOptions } from '../../shared/options.js';
import { applyChanges, TextFile } from '../../shared/text-file.js';
import { describeSections, formatSections, parseSections } from './repo-file.js';

/** The options that are written to the section under their own names. */
const settingParams = {
  async: param.bool(),
  bandwidth: param.str(),
  baseurl: param.list(param.str()),
  cost: param.str(),
  countme: param.bool(),
  deltarpm_metadata_percentage: param.str(),
  deltarpm_percentage: param.str(),
  enabled: param.bool(),
  enablegroups: param.bool(),
  exclude: param.list(param.str(), { aliases: ['excludepkgs'] }),
  failovermethod: param.choice(['roundrobin', 'priority']),
  gpgcakey: param.str(),
  gpgcheck: param.bool(),
  gpgkey: param.list(param.str()),
  http_caching: param.choice(['all', 'packages', 'none']),
  include: param.str(),
  includepkgs: param.list(param.str()),
  ip_resolve: param.choice(['4', '6', 'IPv4', 'IPv6', 'whatever']),
  keepalive: param.bool(),
  metadata_expire: param.str(),
  metadata_expire_filter: param.choice(['never', 'read-only:past', 'read-only:present', 'read-only:future']),
  metalink: param.str(),
  mirrorlist: param.str(),
  mirrorlist_expire: param.str(),
  module_hotfixes: param.bool(),
  password: param.str({ secret: true }),
  priority: param.str(),
  protect: param.bool(),
  proxy: param.str(),
  proxy_password: param.str({ secret: true }),
  proxy_username: param.str(),
  repo_gpgcheck: param.bool(),
  retries: param.str(),
  s3_enabled: param.bool(),
  skip_if_unavailable: param.bool(),
  ssl_check_cert_permissions: param.bool(),
  sslcacert: param.str({ aliases: ['ca_cert'] }),
  sslclientcert: param.str({ aliases: ['client_cert'] }),
  sslclientkey: param.str({ aliases: ['client_key'] }),
  sslverify: param.bool({ aliases: ['validate_certs'] }),
  throttle: param.str(),
  timeout: param.str(),
  ui_repoid_vars: param.str(),
  username: param.str(),
};

const yumParams = {
  ...attributeParams,
  ...settingParams,
  name: param.str({ required: true }),
  description: param.str(),
  file: param.str(),
  reposdir: param.path({ default: '/etc/yum.repos.d' }),
  state: param.choice(['absent', 'present'], { default: 'present' }),
};

type Context = ModuleContext<typeof yumParams>;

export const yumRepository = defineModule({
  name: 'ansible.builtin.yum_repository',
  checkMode: true,
  plans: true,
  params: yumParams,
  obsolete: ['keepcache'],
  async run(context) {
    const { name, state, description, baseurl, metalink, mirrorlist, reposdir, file } = context.params;
    requireNotEmpty({ reposdir });
    requireOneLine({ name });
    if (state === 'present') {
      if ((baseurl ?? metalink ?? mirrorlist) === undefined)
        throw invalidOption('state is present but any of the following are missing: baseurl, mirrorlist, metalink');
      requireOptions('state is present', { description });
    }
    const path = joinPath(reposdir, `${file ?? name}.repo`);
    return context.host.withLock(path, () => converge(context, path));
  },
});

async function converge(context: Context, path: string): Promise<ModuleResult> {
  const { host, params } = context;
  const file = await TextFile.read(host, path, params);
  if (file.state.missingParents.length > 0)
    throw new ModuleError('file-missing', `Repo directory '${params.reposdir}' does not exist.`);
  const sections = parseSections(file.text, path);
  const before = printable(describeSections(sections));
  sections.delete(params.name);
  if (params.state === 'present') sections.set(params.name, settingsOf(params));
  const after = printable(describeSections(sections));
  const text = before === after ? file.text : formatSections(sections);
  const changes =
    text !== '' ? file.changesFor(text, { unsafeWrites: params.unsafe_writes }) : before === '' ? [] : file.removal();
  const diff = { before, after, before_header: path, after_header: path };
  return { changed: await applyChanges(context, changes), repo: params.name, state: params.state, diff };
}

function settingsOf(params: Context['params']): Map<string, string> {
  const given = Object.entries(params).filter(([key, value]) => key in settingParams && value !== undefined);
  const settings = given.map(([key, value]): [string, string] => {
    if (Array.isArray(value)) return [key, value.join(key === 'baseurl' || key === 'gpgkey' ? '\n' : ' ').trim()];
    return [key, typeof value === 'boolean' ? String(Number(value)) : String(value).trim()];
  });
  settings.push(['name', params.description?.trim() ?? '']);
  return new Map(settings.sort(([a], [b]) => (a < b ? -1 : 1)));
}
