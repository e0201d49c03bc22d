import { CHECKSUM_ALGORITHMS, type ChecksumAlgorithm, didYouMean, ModuleError } from '@tsible/core/module';
import { lastSegmentOf } from '../shared/http/options.js';

export interface Checksum {
  readonly algorithm: ChecksumAlgorithm;
  readonly value: string;
}

/** Reads `algorithm:value`, where the value may be the URL of a list of checksums. */
export async function resolveChecksum(
  option: string,
  url: URL,
  fetchList: (url: string) => Promise<string>,
): Promise<Checksum> {
  const [name = '', given] = option.split(/:(.*)/s);
  if (given === undefined) throw invalid('The checksum parameter has to be in format <algorithm>:<checksum>');
  const algorithm = CHECKSUM_ALGORITHMS.find((one) => one === name.trim());
  if (algorithm === undefined) {
    const hint = didYouMean(name, CHECKSUM_ALGORITHMS) ?? `Use one of ${CHECKSUM_ALGORITHMS.join(', ')}.`;
    throw new ModuleError('checksum-invalid', `The checksum algorithm '${name}' is not implemented.`, { hint });
  }
  const isList = /^\s*(?:https?|ftp|file):\/\//.test(given);
  const fileName = lastSegmentOf(url);
  const text = isList ? findChecksum(await fetchList(given.trim()), fileName) : given;
  if (text === undefined) throw invalid(`Unable to find a checksum for file '${fileName}' in the list of checksums`);
  const value = text.replace(/\W+/g, '').toLowerCase();
  if (!/^[\da-f]+$/.test(value)) throw invalid('The checksum format is invalid');
  return { algorithm, value };
}

/** In a list as GNU or BSD tools write it, or in a file that holds one checksum alone. */
export function findChecksum(list: string, fileName: string): string | undefined {
  if (/^\S+$/.test(list.trim())) return list.trim();
  const entries = list.split('\n').flatMap((line) => {
    const found =
      /^\w+ ?\((?<name>.+)\) ?= (?<sum>\w+)$/.exec(line.trim()) ?? /^(?<sum>\w+)\s+\*?(?<name>.+)$/.exec(line.trim());
    return found?.groups ? [found.groups] : [];
  });
  return entries.find(({ name }) => name?.replace(/^[./]*\//, '') === fileName)?.sum;
}

function invalid(message: string): ModuleError {
  return new ModuleError('checksum-invalid', message);
}
