import type { ChecksumAlgorithm, FileQuery, FileState } from '../../files/index.js';
import type { FileAccess } from './access.js';
import { checksumOf, readWhole } from './content.js';
import type { FileNode } from './node.js';

/** The content and checksums of a regular file, from the plan or from the real host. */
export async function contentOf(
  { files, findings }: FileAccess,
  { contentUpTo, checksums = [] }: Pick<FileQuery, 'contentUpTo' | 'checksums'>,
  node: FileNode,
): Promise<Pick<FileState, 'content' | 'checksums'>> {
  const {
    size = node.stat.size,
    sha1,
    bytes,
    stream,
    onHost = node.content ? undefined : node.real?.path,
  } = node.content ?? {};
  const isWanted = size <= (contentUpTo ?? -1);
  const sums = new Map<ChecksumAlgorithm, string>(sha1 && checksums.includes('sha1') ? [['sha1', sha1]] : []);
  const others = checksums.filter((algorithm) => !sums.has(algorithm));
  if (!isWanted && others.length === 0) return { content: undefined, checksums: sums };
  const source = bytes ?? stream;
  if (source === undefined && onHost !== undefined) {
    const [file] = (await files.inspect([{ path: onHost, contentUpTo, checksums }])).files;
    return { content: file.content, checksums: file.checksums };
  }
  if (source === undefined) {
    const reason = 'The planned file is too large to keep, so only its checksum is known.';
    findings.noteUnknown(node.doubt?.cause ?? { waitsOn: undefined, reason });
    return { content: undefined, checksums: sums };
  }
  for (const algorithm of others) sums.set(algorithm, await checksumOf(source, algorithm));
  const content = isWanted ? (Buffer.isBuffer(source) ? source : await readWhole(source)) : undefined;
  return { content, checksums: sums };
}
