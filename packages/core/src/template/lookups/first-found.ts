import { ValueError } from '../../errors/index.js';
import { Dict, OMIT, toText, Undefined, type Value } from '../../values/index.js';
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
    const names: string[] = [];
    for (const term of flatten(terms.length > 0 ? terms : [options.files])) {
      if (term instanceof Dict) {
        paths = term.get('paths') ?? paths;
        skip = convert(arg.flag(), term.get('skip') ?? skip, "'skip'");
      }
      names.push(...combine(term instanceof Dict ? (term.get('files') ?? []) : term, paths));
    }
    for (const name of names) {
      const path = findFile(name, context.folder ?? 'files', context);
      if (path !== undefined) return [path];
    }
    if (skip) return [];
    throw new ValueError('file-not-found', 'No file was found when using first_found.', {
      hint: `It tried ${names.join(', ') || 'no name'}. To go on without one, set skip=true.`,
    });
  },
});

function combine(files: Value, paths: Value): string[] {
  const [names, folders] = [namesIn(files, /[,;]/), namesIn(paths, /[,:;]/)];
  return folders.length === 0 ? names : folders.flatMap((folder) => names.map((name) => joinPath([folder, name])));
}

/** A name that depends on an undefined variable is passed over. */
function namesIn(value: Value, separator: RegExp): string[] {
  return flatten([value])
    .filter((name) => !(name instanceof Undefined) && name !== null && name !== OMIT)
    .flatMap((name) => toText(name).split(separator))
    .filter((name) => name !== '');
}
