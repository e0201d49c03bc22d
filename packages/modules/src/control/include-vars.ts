import { readdirSync, statSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import {
  asWritten,
  type Controller,
  compareText,
  convert,
  Dict,
  defineAction,
  ModuleError,
  mergeValues,
  mergeVariables,
  type ParamValues,
  param,
  type Raw,
  regex,
  TsibleError,
  toText,
} from '@tsible/core/module';

const params = {
  file: param.str(),
  dir: param.str(),
  name: param.str(),
  depth: param.int({ default: 0 }),
  files_matching: param.str(),
  ignore_files: param.raw(),
  extensions: param.list(param.str(), { default: ['json', 'yaml', 'yml'] }),
  ignore_unknown_extensions: param.bool({ default: false }),
  hash_behaviour: param.choice(['replace', 'merge']),
};

export const includeVars = defineAction({
  name: 'ansible.builtin.include_vars',
  setsVariables: 'file',
  controllerFile: { folder: 'vars', option: 'file' },
  checkMode: true,
  controllerOnly: true,
  freeForm: 'file',
  params,
  mutuallyExclusive: [
    ['file', 'dir'],
    ['file', 'depth'],
    ['file', 'files_matching'],
    ['file', 'ignore_files'],
  ],
  requiredOneOf: [['file', 'dir']],
  async run({ params: options, controller }) {
    const { files, loaded } = read(options, controller);
    const named = options.name ? Dict.of<Raw>([options.name, loaded]) : loaded;
    const isMerged = options.hash_behaviour === 'merge';
    const vars = new Dict<Raw>(
      Array.from(named, ([name, value]) => [
        name,
        isMerged ? mergeValues(controller.definition(toText(name)), value) : value,
      ]),
    );
    controller.apply({ kind: 'include-vars', vars });
    return { ansible_included_var_files: files, ansible_facts: asWritten(vars) as Dict };
  },
});

/** Playbooks make a file optional with `failed_when: false`, and then read the fields of the result. */
function read(options: ParamValues<typeof params>, controller: Controller): { files: string[]; loaded: Dict<Raw> } {
  try {
    const files =
      options.dir === undefined
        ? [controller.findFile('vars', (options.file ?? '').trim())]
        : filesUnder(controller.findVariablesFolder(options.dir), options);
    return { files, loaded: mergeVariables(files.map(controller.loadVariables)) };
  } catch (error) {
    if (!(error instanceof TsibleError)) throw error;
    const { code, message, hint, position } = error;
    throw new ModuleError(code, message, {
      hint,
      position,
      result: { message, ansible_included_var_files: [], ansible_facts: {} },
    });
  }
}

/** The folders are in the order of their whole paths, so `a-old` comes between `a` and `a/b`. */
function filesUnder(root: string, options: ParamValues<typeof params>): string[] {
  if (!isFolder(root)) throw new ModuleError('not-a-directory', `${root} is not a directory`);
  return foldersUnder(root, options.depth)
    .sort(compareText)
    .flatMap(pathsIn)
    .filter((path) => !isFolder(path) && isWanted(basename(path), path, options));
}

/** A `depth` of 0 never reaches 1, and so sets no limit. */
function foldersUnder(folder: string, depth: number): string[] {
  const inner = depth === 1 ? [] : pathsIn(folder).filter(isFolder);
  return [folder, ...inner.flatMap((path) => foldersUnder(path, depth - 1))];
}

function pathsIn(folder: string): string[] {
  return readdirSync(folder)
    .sort(compareText)
    .map((name) => join(folder, name));
}

function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
}

function isWanted(name: string, path: string, options: ParamValues<typeof params>): boolean {
  const { files_matching, ignore_files, extensions, ignore_unknown_extensions } = options;
  if (files_matching !== undefined && regex(files_matching).search(name) === undefined) return false;
  const ignored =
    typeof ignore_files === 'string' ? ignore_files.split(/\s+/) : convert.list(ignore_files ?? []).map(toText);
  if (ignored.some((pattern) => pattern !== '' && regex(`${pattern}$`).search(name) !== undefined)) return false;
  if (extensions.includes(extname(name).slice(1))) return true;
  if (ignore_unknown_extensions) return false;
  throw new ModuleError('extension-unknown', `${path} does not have a valid extension: ${extensions.join(', ')}`, {
    hint: 'Set ignore_unknown_extensions to pass over such files.',
  });
}
