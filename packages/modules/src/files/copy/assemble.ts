import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import {
  type ActionContext,
  compare,
  decodeEscapes,
  defineAction,
  ModuleError,
  param,
  regex,
} from '@tsible/core/module';
import { contentOf, describeFile } from '../../shared/describe.js';
import { joinPath } from '../../shared/folders.js';
import { requireNotEmpty } from '../../shared/options.js';
import { makeScratch } from '../../shared/scratch.js';
import { hasMd5, readLocal } from '../../shared/source.js';
import { writeOptionsOf, writeParams } from '../../shared/write.js';
import { missingFolder, place, readDestination, uploadSource } from './place.js';

const assembleParams = {
  ...writeParams,
  src: param.str({ required: true }),
  dest: param.path({ required: true }),
  remote_src: param.bool({ default: true }),
  regexp: param.str(),
  delimiter: param.str(),
  ignore_hidden: param.bool({ default: false }),
  decrypt: param.bool({ default: true }),
  follow: param.bool({ default: false }),
};

type AssembleContext = ActionContext<typeof assembleParams>;

const NEWLINE = Buffer.from('\n');

export const assemble = defineAction({
  name: 'ansible.builtin.assemble',
  checkMode: true,
  plans: true,
  subject: { kind: 'path', option: 'dest' },
  params: assembleParams,
  async run(context) {
    const { params } = context;
    requireNotEmpty({ src: params.src, dest: params.dest });
    const fragments = params.remote_src ? await readRemoteFragments(context) : readLocalFragments(context);
    const content = joinFragments(fragments, params);
    const source = uploadSource(params.src, 0o600, content);
    const placing = {
      ...context,
      inheritsThroughLink: params.remote_src,
      diffMode: context.diffMode && !params.remote_src,
      params: { ...params, force: true, directory_mode: undefined },
    };
    const site = await readDestination(placing, undefined);
    if (!params.remote_src && site.file.missingParents.length > 0) throw missingFolder(site.file);
    // As in Ansible, an unknown owner fails in check mode too, if the file exists.
    if (context.checkMode && site.file.resolves) site.wanted.plan(site.wanted.fresh('file'));
    const isSame = site.file.checksums.get('sha1') === (await source.checksum('sha1'));
    const result = await place(placing, site, source);
    if (params.remote_src && params.validate && context.checkMode && !isSame) await validateApart(context, content);
    const described = describeFile(site.file.resolves ? site.file.stat : undefined);
    const common = { dest: params.dest, checksum: await source.checksum('sha1'), ...described, ...result };
    if (!params.remote_src) return { ...common, diff: Array.isArray(result.diff) ? result.diff[0] : result.diff };
    return {
      ...common,
      path: undefined,
      diff: undefined,
      src: params.src,
      md5sum: hasMd5() ? ((await source.checksum('md5')) ?? null) : null,
      msg: 'OK',
    };
  },
});

/** With fragments on the host, Ansible validates new content in check mode too. */
async function validateApart({ host, params }: AssembleContext, content: Buffer): Promise<void> {
  const { validate } = await writeOptionsOf(params, host);
  const scratch = await makeScratch(host);
  const path = joinPath(scratch.path, `assembled${posix.extname(params.dest)}`);
  await host.files
    .change([
      { kind: 'install', path, content, validate, replaces: undefined, attributes: { mode: 0o600 }, temporary: true },
    ])
    .finally(scratch.remove);
}

function chooseNames(names: readonly string[], { regexp, ignore_hidden }: AssembleContext['params']): string[] {
  const pattern = regex(regexp ?? '');
  return names.filter((name) => pattern.search(name) && !(ignore_hidden && name.startsWith('.'))).sort(compare);
}

async function readRemoteFragments({ params, host }: AssembleContext): Promise<Buffer[]> {
  const path = await host.expandPath(params.src);
  const [folder] = (await host.files.inspect([{ path, tree: { depth: 1 } }])).files;
  if (!folder.isDirectory) throw notFolder(path, folder.stat !== undefined);
  if (folder.treeFault) throw new ModuleError('source-unreadable', `Could not read ${path}: ${folder.treeFault}`);
  const names = [...folder.tree]
    .filter(([, { stat }]) => stat.kind === 'file' || stat.kind === 'link')
    .map(([name]) => name);
  const queries = chooseNames(names, params).map((name) => ({
    path: joinPath(path, name),
    follow: true,
    contentUpTo: Number.POSITIVE_INFINITY,
  }));
  return (await host.files.inspect(queries)).files.filter(({ followed }) => followed?.kind === 'file').map(contentOf);
}

function readLocalFragments({ params, controller }: AssembleContext): Buffer[] {
  const folder = controller.findFile('files', params.src);
  if (!statSync(folder).isDirectory()) throw notFolder(folder, true);
  return chooseNames(
    readLocal(folder, () => readdirSync(folder)),
    params,
  )
    .map((name) => join(folder, name))
    .filter((path) => existsSync(path) && readLocal(path, () => statSync(path)).isFile())
    .map(
      (path) =>
        (params.decrypt ? controller.decryptFile(path) : undefined) ?? readLocal(path, () => readFileSync(path)),
    );
}

function notFolder(path: string, exists: boolean): ModuleError {
  return new ModuleError('source-missing', `Source (${path}) ${exists ? 'is not a directory' : 'does not exist'}`);
}

/** From the controller, Ansible adds a newline even to a delimiter that has one (modules/assemble-options). */
function joinFragments(
  fragments: readonly Buffer[],
  { delimiter = '', remote_src }: AssembleContext['params'],
): Buffer {
  const text = decodeEscapes(delimiter);
  const between = text === '' ? [] : [Buffer.from(remote_src && text.endsWith('\n') ? text : `${text}\n`)];
  const pieces = fragments.flatMap((fragment, at) =>
    at === fragments.length - 1
      ? [fragment]
      : [fragment, ...(fragment.at(-1) === NEWLINE[0] ? [] : [NEWLINE]), ...between],
  );
  return Buffer.concat(pieces);
}
