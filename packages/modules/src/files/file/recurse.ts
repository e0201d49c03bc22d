import { type Change, type FileStat, type FileState, ModuleError } from '@tsible/core/module';
import { attributeChanges, detailsOf, mergeAttributeChanges } from '../../shared/attributes.js';
import { joinPath } from '../../shared/folders.js';
import { detailed, namesAttributes, type ObservedFile } from './observed.js';

/** The changes for all that is under a folder. With `follow`, each level of links costs one more round trip. */
export async function planRecursion({ file, options, plan, context }: ObservedFile): Promise<Change[]> {
  if (!namesAttributes(options)) return [];
  const details = detailsOf(options);
  const changes: Change[] = [];
  const seen = new Set(file.followed ? [identify(file.followed)] : []);
  const visit = (path: string, stat: FileStat): boolean => {
    if (seen.has(identify(stat))) return false;
    seen.add(identify(stat));
    changes.push(...attributeChanges(path, plan(stat)));
    return true;
  };
  for (let roots: readonly FileState[] = [file]; roots.length > 0; ) {
    const links = roots.flatMap((root) => visitTree(root, visit));
    if (!options.follow || links.length === 0) break;
    const { files } = await context.host.files.inspect(
      links.map((path) => ({ ...details, path, follow: true, tree: details })),
    );
    roots = files.filter((link) => link.followed && visit(link.realPath, detailed(link.followed, link)));
  }
  return mergeAttributeChanges(changes);
}

/** Returns the links that have not been visited yet. */
function visitTree(
  { realPath, tree, treeFault }: FileState,
  visit: (path: string, stat: FileStat) => boolean,
): string[] {
  if (treeFault !== undefined)
    throw new ModuleError('file-unreadable', `Could not read all of ${realPath}: ${treeFault}`);
  // Sorted, so that what a failure leaves does not depend on the file system's order.
  return [...tree]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([name, entry]) => {
      const path = joinPath(realPath, name);
      return visit(path, detailed(entry.stat, entry)) && entry.stat.kind === 'link' ? path : [];
    });
}

function identify({ device, inode }: FileStat): string {
  return `${device}:${inode}`;
}
