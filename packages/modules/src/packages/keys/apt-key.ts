import {
  commandFailure,
  defineModule,
  encodeLossless,
  type ModuleContext,
  ModuleError,
  param,
} from '@tsible/core/module';
import { downloadKey } from '../../shared/http/small-download.js';
import { flagWith, invalidOption } from '../../shared/options.js';
import { requireProgram } from '../../shared/program.js';
import { TextFile } from '../../shared/text-file.js';
import { PARSABLE_LOCALE } from '../converge.js';
import { plainKeyId, publicKeysIn } from './openpgp.js';

const aptKeyParams = {
  id: param.str(),
  data: param.str(),
  file: param.path(),
  url: param.str(),
  keyserver: param.str(),
  keyring: param.path(),
  state: param.choice(['absent', 'present'], { default: 'present' }),
  validate_certs: param.bool({ default: true }),
};

type Context = ModuleContext<typeof aptKeyParams>;

export const aptKey = defineModule({
  name: 'ansible.builtin.apt_key',
  checkMode: true,
  subject: { kind: 'path', option: 'keyring' },
  params: aptKeyParams,
  mutuallyExclusive: [['data', 'file', 'keyserver', 'url']],
  async run(context) {
    const { params, checkMode } = context;
    if (!params.id && params.keyserver) throw invalidOption('Missing key_id, required with keyserver.');
    const data = params.id ? undefined : await readKey(context);
    const id = data ? publicKeysIn(data)[0]?.id : params.id;
    if (id === undefined) throw invalidOption('Unable to extract key from the data: it holds no OpenPGP public key.');
    const plain = plainKeyId(id);
    if (plain === undefined) throw new ModuleError('option-invalid', 'Invalid key_id', { result: { id } });
    const fp = plain.slice(-16);
    const before = await listKeys(context, fp.length);
    const keys = { id, key_id: plain, short_id: plain.slice(-8), fp, before };
    const isWanted = params.state === 'present';
    const changed = before.includes(fp) !== isWanted;
    if (!changed || checkMode) return { changed, ...keys };
    await (isWanted ? addKey(context, plain, data) : runAptKey(context, ['del', plain]));
    const after = await listKeys(context, fp.length);
    if (after.includes(fp) === isWanted) return { changed, ...keys, after };
    const message = `apt-key did not return an error, but the key is ${isWanted ? 'not' : 'still'} listed.`;
    throw new ModuleError('key-unchanged', message, {
      hint: 'The id may be wrong, or the key expired.',
      result: { ...keys, after },
    });
  },
});

async function readKey(context: Context): Promise<Buffer> {
  const { data, file, url, validate_certs } = context.params;
  if (url) return downloadKey(context, url, validate_certs);
  if (data) return Buffer.from(data);
  if (!file) throw invalidOption('No key to add: give one of data, file, keyserver and url.');
  const { exists, text } = await TextFile.read(context.host, file);
  if (!exists) throw new ModuleError('file-missing', `File not found: ${file}`);
  return encodeLossless(text);
}

async function addKey(context: Context, id: string, data: Buffer | undefined): Promise<string> {
  const { keyserver } = context.params;
  if (!keyserver) return runAptKey(context, ['add', '-'], data ?? (await readKey(context)));
  return runAptKey(context, ['adv', '--no-tty', '--keyserver', keyserver, '--recv', id]);
}

/** The ids of the keys and subkeys that have not expired, cut to their last digits. */
async function listKeys(context: Context, digits: number): Promise<string[]> {
  // Without --readonly, apt-key creates a missing keyring even to list it.
  const mode = context.checkMode ? ['--readonly'] : [];
  const listing = await runAptKey(context, [...mode, 'adv', '--list-public-keys', '--with-colons']);
  return Array.from(listing.matchAll(/^[ps]ub:[^e:]*:\d*:\d*:(\w+):/gm), ([, id = '']) => id.slice(-digits));
}

async function runAptKey({ host, params }: Context, args: readonly string[], stdin?: Buffer): Promise<string> {
  const argv = ['apt-key', ...flagWith('--keyring', params.keyring), ...args];
  const result = requireProgram('apt-key', await host.run(argv, { stdin, env: PARSABLE_LOCALE }));
  if (result.rc !== 0) throw commandFailure({ argv }, result);
  return result.stdout;
}
