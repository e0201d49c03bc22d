import { commandFailure, defineModule, type ModuleContext, ModuleError, param } from '@tsible/core/module';
import { downloadKey } from '../../shared/http/small-download.js';
import { invalidOption } from '../../shared/options.js';
import { requireProgram } from '../../shared/program.js';
import { makeScratch } from '../../shared/scratch.js';
import { wholeFile } from '../../shared/text-file.js';
import { type PublicKey, plainKeyId, publicKeysIn } from './openpgp.js';

const rpmKeyParams = {
  key: param.str({ required: true }),
  state: param.choice(['absent', 'present'], { default: 'present' }),
  fingerprint: param.list(param.str(), { default: [], nullable: true }),
  validate_certs: param.bool({ default: true }),
};

type Context = ModuleContext<typeof rpmKeyParams>;

export const rpmKey = defineModule({
  name: 'ansible.builtin.rpm_key',
  checkMode: true,
  params: rpmKeyParams,
  async run(context) {
    const { params, host, checkMode } = context;
    const id = plainKeyId(params.key);
    const data = id === undefined ? await readKey(context) : undefined;
    const keys = data ? publicKeysIn(data) : [];
    const ids = id === undefined ? keys.flatMap((key) => (key.isPrimary ? key.id : [])) : [id];
    if (ids.length === 0) throw invalidOption(`Not a public key: ${params.key}`);
    const installed = await installedKeys(context);
    const packages = ids.map((wanted) => installed.find(({ held }) => held.some((key) => isNamed(key, wanted)))?.name);
    if (params.state === 'absent') {
      const names = packages.flatMap((name) => name ?? []);
      if (names.length > 0 && !checkMode) await host.runOrFail(['rpm', '--erase', '--allmatches', ...names]);
      return { changed: names.length > 0 };
    }
    if (!packages.includes(undefined)) return { changed: false };
    if (data === undefined) throw invalidOption('When importing a key, a valid file must be given');
    checkFingerprints(keys, params.fingerprint);
    if (!checkMode) await importKey(context, data);
    return { changed: true };
  },
});

function isNamed({ id, fingerprint }: PublicKey, name: string): boolean {
  return fingerprint === name || id.endsWith(name);
}

async function readKey(context: Context): Promise<Buffer> {
  const { key, validate_certs } = context.params;
  if (key.includes('://')) return downloadKey(context, key, validate_certs);
  const [{ content }] = (await context.host.files.inspect([wholeFile(key)])).files;
  if (content === undefined)
    throw invalidOption(`Not a valid key ${key}`, "Give a URL, a file on the target, or a key's id.");
  return content;
}

/** rpm keeps each key as a package, with the key as its description. */
async function installedKeys({ host }: Context): Promise<{ name: string; held: PublicKey[] }[]> {
  const argv = ['rpm', '-q', 'gpg-pubkey', '--qf', '%{NAME}-%{VERSION}-%{RELEASE}\\n%{DESCRIPTION}\\n'];
  const result = requireProgram('rpm', await host.run(argv, { ownPipes: false, env: { LC_ALL: 'C' } }));
  const { rc, stdout, stderr } = result;
  // rpm also says "not installed" when it cannot open its database.
  if (rc !== 0 && (!stdout.includes('is not installed') || stderr.includes('error: cannot open')))
    throw commandFailure({ argv }, result);
  const entries = rc === 0 ? stdout.split(/^(?=gpg-pubkey-)/m) : [];
  return entries.map((entry) => ({
    name: entry.slice(0, entry.indexOf('\n')),
    held: publicKeysIn(Buffer.from(entry)),
  }));
}

/** The keys must include every given fingerprint (modules/signing-keys). */
function checkFingerprints(keys: readonly PublicKey[], given: readonly string[]): void {
  const wanted = given.filter(Boolean).map(plainKeyId);
  const found = keys.map(({ fingerprint }) => fingerprint);
  if (wanted.every((fingerprint) => found.includes(fingerprint ?? ''))) return;
  const message = `The specified fingerprint, '${given.join(', ')}', does not match any key fingerprints in '${found.join(', ')}'`;
  throw new ModuleError('fingerprint-mismatch', message);
}

/** Imports the same bytes that were checked, not a second download. */
async function importKey({ host }: Context, key: Buffer): Promise<void> {
  const scratch = await makeScratch(host, { key });
  await host.runOrFail(['rpm', '--import', `${scratch.path}/key`]).finally(scratch.remove);
}
