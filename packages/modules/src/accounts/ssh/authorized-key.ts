import { posix } from 'node:path';
import {
  type Change,
  defineModule,
  type ModuleContext,
  ModuleError,
  type ModuleResult,
  param,
} from '@tsible/core/module';
import { WantedAttributes } from '../../shared/attributes.js';
import { describeFile } from '../../shared/describe.js';
import { downloadKey } from '../../shared/http/small-download.js';
import { invalidOption, requireOneLine } from '../../shared/options.js';
import { linesOf, TextFile, textOf, wholeFile } from '../../shared/text-file.js';
import { lookUpPlanned } from '../planned/look-up.js';
import { readAccounts } from '../records.js';
import { type AuthorizedKey, parseKey, splitOptions, withKeys, withoutKeys } from './key-lines.js';
import readAccountScript from './read-account.sh';

const keyParams = {
  user: param.str({ required: true }),
  key: param.str({ required: true }),
  path: param.path(),
  manage_dir: param.bool({ default: true }),
  state: param.choice(['absent', 'present'], { default: 'present' }),
  key_options: param.str(),
  exclusive: param.bool({ default: false }),
  comment: param.str(),
  validate_certs: param.bool({ default: true }),
  follow: param.bool({ default: false }),
};

type Context = ModuleContext<typeof keyParams>;

interface Account {
  readonly uid: number;
  readonly gid: number;
  readonly home: string;
}

export const authorizedKey = defineModule({
  name: 'ansible.posix.authorized_key',
  linuxOnly: true,
  checkMode: true,
  plans: true,
  subject: { kind: 'path', option: 'path' },
  params: keyParams,
  async run(context) {
    const { params, host } = context;
    const keys = await readKeys(context);
    const account = await readAccount(context);
    const keyfile = params.path ?? posix.join(account?.home ?? '', '.ssh/authorized_keys');
    const outcome = await host.withLock(keyfile, () => converge(context, keyfile, keys, account));
    return { path: null, key_options: null, comment: null, ...definedOf(params), keyfile, ...outcome };
  },
});

function definedOf(params: Context['params']): ModuleResult {
  return Object.fromEntries(Object.entries(params).filter(([, value]) => value !== undefined));
}

async function readKeys(context: Context): Promise<AuthorizedKey[]> {
  const { key, key_options, comment, validate_certs } = context.params;
  requireOneLine({ key_options, comment });
  const text = /^(?:https?|file):\/\//.test(key) ? (await downloadKey(context, key, validate_certs)).toString() : key;
  const lines = text.split(/\r?\n/).filter((line) => !/^\s*(?:#|$)/.test(line));
  return lines.map((line, at) => {
    const parsed = parseKey(line);
    // The text is left out of the message, since it may be a private key given by mistake.
    if (parsed === undefined)
      throw invalidOption(`invalid key specified: entry ${at + 1} is not an OpenSSH public key.`);
    return {
      ...parsed,
      options: key_options === undefined ? parsed.options : splitOptions(key_options),
      comment: comment ?? parsed.comment,
    };
  });
}

/** In check mode, the account may be one that an earlier task would have made. */
async function readAccount({ host, params, checkMode }: Context): Promise<Account | undefined> {
  const entry = await (host.plan
    ? lookUpPlanned(host, host.plan, 'passwd', params.user)
    : readAccounts(host, readAccountScript, [params.user]));
  const [, , uid, gid, , home] = entry.split(':');
  if (home !== undefined) return { uid: Number(uid), gid: Number(gid), home };
  if (checkMode && params.path) return undefined;
  const message = checkMode
    ? 'Either user must exist or you must provide full path to key file in check mode'
    : `Failed to lookup user ${params.user}`;
  throw new ModuleError('account-unknown', message);
}

async function converge(
  context: Context,
  keyfile: string,
  keys: readonly AuthorizedKey[],
  account: Account | undefined,
): Promise<ModuleResult> {
  const { host, params } = context;
  const found = await host.files.inspect([wholeFile(keyfile), { path: posix.dirname(keyfile) }]);
  const [state, folder] = found.files;
  const owner = account && { owner: String(account.uid), group: String(account.gid) };
  const file = new TextFile(state, new WantedAttributes({ ...owner, mode: 0o600 }, found, await host.identity()));
  const before = linesOf(file.text);
  const lines = params.state === 'present' ? withKeys(before, keys, params.exclusive) : withoutKeys(before, keys);
  const described = params.path ? describeFile(state.stat) : {};
  if (textOf(lines) === textOf(before)) return { ...described, changed: false };
  const [absent] = folder.missingParents;
  if (absent !== undefined && params.manage_dir && !context.checkMode)
    throw new ModuleError('file-missing', `Failed to create directory ${folder.path}: ${absent} does not exist.`);
  // The user may have replaced the directory with a link, and must not be given ownership of its target.
  const isManaged = params.manage_dir && folder.stat?.kind !== 'link';
  const own: Change[] = isManaged
    ? [{ kind: 'set', paths: [folder.path], attributes: { uid: account?.uid, gid: account?.gid, mode: 0o700 } }]
    : [];
  const changes = [...file.changesFor(textOf(lines), { follow: params.follow }), ...own];
  const after = context.checkMode ? described : describeFile((await host.files.change(changes, params.path)).stat);
  return { ...after, changed: true, diff: file.diff(textOf(lines)) };
}
