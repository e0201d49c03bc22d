import { posix } from 'node:path';
import { defineModule, type FileStat, type Host, ModuleError, regex } from '@tsible/core/module';
import { codecFor } from '../../shared/encoding.js';
import { joinPath } from '../../shared/folders.js';
import { statFields } from '../../shared/stat-fields.js';
import { entryFilter, type FindOptions, findParams } from './filters.js';

interface Found {
  readonly path: string;
  readonly stat: FileStat;
}

/** The content of several files shares a round trip up to this size. */
const CONTENT_BATCH_BYTES = 8 * 1024 * 1024;
const CONTENT_BATCH_FILES = 100;

export const find = defineModule({
  name: 'ansible.builtin.find',
  checkMode: true,
  plans: true,
  neverChanges: true,
  params: findParams,
  async run({ params, host, warn }) {
    const { limit = Number.POSITIVE_INFINITY } = params;
    if (limit <= 0) throw new ModuleError('option-invalid', `limit cannot be ${limit} (use None for unlimited)`);
    const fits = entryFilter(params);
    const depth = params.recurse ? params.depth || undefined : 1;
    const tree = { depth, throughLinks: params.follow, names: true };
    const { files: roots, now = 0 } = await host.files.inspect(
      params.paths.map((path) => ({ path, tree })),
      { clock: params.age !== undefined },
    );
    const skipped = roots.flatMap(
      ({ path, isDirectory, treeFault = isDirectory ? undefined : `'${path}' is not a directory` }) =>
        treeFault === undefined ? [] : [[path, treeFault] as const],
    );
    for (const [path, fault] of skipped) warn(`Skipped '${path}' path due to this access issue: ${fault}`);
    const all = roots.flatMap((root) =>
      Array.from(root.tree, ([name, { stat }]) => ({ path: posix.normalize(joinPath(root.path, name)), stat })),
    );
    const found = (
      await keepContaining(
        host,
        params,
        all.filter(({ path, stat }) => fits(path, stat, now)),
      )
    ).slice(0, limit);
    const paths = params.get_checksum ? found.map(({ path }) => path) : [];
    const sums =
      paths.length === 0
        ? undefined
        : await host.files.inspect([], { bulk: { paths, checksum: params.checksum_algorithm } });
    const files = found.map(({ path, stat }) => ({
      ...statFields(path, stat),
      pw_name: stat.owner ?? '',
      gr_name: stat.group ?? '',
      checksum: sums?.bulk.get(path)?.checksum,
    }));
    const summary = skipped.length > 0 ? 'Not all paths examined, check warnings for details' : 'All paths examined';
    const msg = files.length === limit ? 'Limit of matches reached' : summary;
    return {
      changed: false,
      files,
      matched: files.length,
      examined: all.length,
      skipped_paths: Object.fromEntries(skipped),
      msg,
    };
  },
});

/** The pattern must fit the start of a line, unless the file is read whole. */
async function keepContaining(host: Host, options: FindOptions, candidates: Found[]): Promise<Found[]> {
  if (options.contains === undefined || options.file_type !== 'file') return candidates;
  const [pattern, codec] = [regex(options.contains), codecFor(options.encoding)];
  const holds = (text: string): boolean =>
    options.read_whole_file
      ? pattern.search(text) !== undefined
      : text.split(/(?<=\n)/).some((line) => line !== '' && pattern.match(line));
  const kept: Found[] = [];
  for (const batch of inBatches(candidates)) {
    const { files } = await host.files.inspect(
      batch.map(({ path }) => ({ path, contentUpTo: Number.POSITIVE_INFINITY })),
    );
    const texts = files.map(({ content }) => content && codec.decode(content).replaceAll('\r\n', '\n'));
    kept.push(...batch.filter((_, at) => texts[at] !== undefined && holds(texts[at])));
  }
  return kept;
}

function* inBatches(candidates: readonly Found[]): Generator<Found[]> {
  let batch: Found[] = [];
  for (const candidate of candidates) {
    batch.push(candidate);
    if (
      batch.length < CONTENT_BATCH_FILES &&
      batch.reduce((bytes, { stat }) => bytes + stat.size, 0) < CONTENT_BATCH_BYTES
    )
      continue;
    yield batch;
    batch = [];
  }
  if (batch.length > 0) yield batch;
}
