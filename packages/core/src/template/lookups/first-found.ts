import { ValueError } from '../../errors/index.js';
import { Dict, OMIT, toText, Undefined, type Value } from '../../values/index.js';
import type { CallContext } from '../call.js';
import { findFile } from '../controller-files.js';
import { arg, defineLookup } from '../define.js';
import { joinPath } from '../python/paths.js';
import { flatten } from '../python/sequences.js';
import { convert } from '../signature.js';

export const firstFound = defineLookup({
  name: 'ansible.builtin.first_found',
  term: arg.maybeUndefined(),
  options: { files: arg.maybeUndefined([]), paths: arg.maybeUndefined([]), skip: arg.flag(false) },
  run(terms, options, context) {
    let { paths, skip } = options;
    const names = flatten(terms.length > 0 ? terms : [options.files]).flatMap((term) => {
      if (!(term instanceof Dict)) return combine(term, paths);
      // A dictionary's options also apply to the plain names after it.
      paths = term.get('paths') ?? options.paths;
      skip = convert(arg.flag(), term.get('skip') ?? skip, "'skip'");
      return combine(term.get('files') ?? [], paths);
    });
    const path = seek(names, skip, context);
    if (path !== undefined) return [path];
    if (skip) return [];
    throw new ValueError('file-not-found', 'No file was found when using first_found.', {
      hint: `It tried ${names.join(', ') || 'no name'}. To go on without one, set skip=true.`,
    });
  },
});

/** Only `with_first_found` looks in the task's own folder, such as `vars`. Earlier releases always did. */
function seek(names: readonly string[], skip: boolean, context: CallContext): string | undefined {
  const firstIn = (folder: string) =>
    names.map((name) => findFile(name, folder, context)).find((path) => path !== undefined);
  const folder = context.folder ?? 'files';
  const found = firstIn(context.drivesLoop ? folder : '');
  if (found !== undefined || skip || context.drivesLoop) return found;
  const legacy = firstIn(folder);
  if (legacy !== undefined)
    context.warn(`Ansible 2.20 would not find ${legacy}. Give first_found paths=['${folder}'].`);
  return legacy;
}

function combine(files: Value, paths: Value): string[] {
  const [names, folders] = [namesIn(files, /[,;]/), namesIn(paths, /[,:;]/)];
  return folders.length === 0 ? names : folders.flatMap((folder) => names.map((name) => joinPath([folder, name])));
}

/** A name that depends on an undefined variable is skipped. */
function namesIn(value: Value, separator: RegExp): string[] {
  return flatten([value])
    .filter((name) => !(name instanceof Undefined) && name !== null && name !== OMIT)
    .flatMap((name) => toText(name).split(separator))
    .filter((name) => name !== '');
}
