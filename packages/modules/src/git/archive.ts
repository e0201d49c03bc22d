import { WantedAttributes } from '../shared/attributes.js';
import { flagWith, invalidOption } from '../shared/options.js';
import { makeScratch } from '../shared/scratch.js';
import { destinationOf, planInstall } from '../shared/write.js';
import type { Repository } from './repository.js';

export function archiveFormat(path: string): string {
  const format = /\.(zip|tar|tgz|gz)$/.exec(path)?.[1];
  if (format === undefined) throw invalidOption('The name of an archive must end in .zip, .tar, .tar.gz or .tgz.');
  return format === 'gz' ? 'tar.gz' : format;
}

/** Returns whether the archive differs from the previous one. */
export async function writeArchive(repository: Repository, path: string): Promise<boolean> {
  const { host, params } = repository.context;
  const scratch = await makeScratch(host);
  try {
    const staged = `${scratch.path}/archive`;
    const options = [
      '--format',
      archiveFormat(path),
      '--output',
      staged,
      ...flagWith('--prefix', params.archive_prefix),
    ];
    await repository.git(
      ['archive', ...options, params.bare ? params.version : 'HEAD'],
      'Failed to perform archive operation',
    );
    const query = { follow: true, checksums: ['sha1'] } as const;
    const found = await host.files.inspect([
      { ...query, path: staged },
      { ...query, path: repository.absolute(path) },
    ]);
    const [fresh, old] = found.files;
    if (fresh.checksums.get('sha1') === old.checksums.get('sha1')) return false;
    const wanted = new WantedAttributes({}, found, await host.identity());
    await host.files.change([planInstall(destinationOf(old, true), { copyOf: staged }, wanted, {}).install]);
    return true;
  } finally {
    await scratch.remove();
  }
}
