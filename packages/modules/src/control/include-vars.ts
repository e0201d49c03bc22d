import { readdirSync, statSync } from 'node:fs';
import { extname, join } from 'node:path';
import {
  asWritten,
  type Controller,
  compareText,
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
  ignore_files: param.list(param.str(), { default: [] }),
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
    const path = controller.findFile('vars', (options.file ?? options.dir ?? '').trim());
    if (options.dir !== undefined && !statSync(path).isDirectory())
      throw new ModuleError('not-a-directory', `${path} is not a directory`);
    const files = options.dir === undefined ? [path] : filesIn(path, options, 1);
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

/** A folder's own files by name, then those of its subfolders. */
function filesIn(directory: string, options: ParamValues<typeof params>, depth: number): string[] {
  const paths = readdirSync(directory)
    .sort(compareText)
    .map((name) => ({ name, path: join(directory, name) }));
  const folders = paths.filter(({ path }) => statSync(path, { throwIfNoEntry: false })?.isDirectory());
  const files = paths.filter((entry) => !folders.includes(entry) && isWanted(entry.name, entry.path, options));
  const deeper = depth === options.depth ? [] : folders.flatMap(({ path }) => filesIn(path, options, depth + 1));
  return [...files.map(({ path }) => path), ...deeper];
}

function isWanted(name: string, path: string, options: ParamValues<typeof params>): boolean {
  const { files_matching, ignore_files, extensions, ignore_unknown_extensions } = options;
  if (files_matching !== undefined && regex(files_matching).search(name) === undefined) return false;
  if (ignore_files.some((pattern) => pattern !== '' && regex(`${pattern}$`).search(name) !== undefined)) return false;
  if (extensions.includes(extname(name).slice(1))) return true;
  if (ignore_unknown_extensions) return false;
  throw new ModuleError('extension-unknown', `${path} does not have a valid extension: ${extensions.join(', ')}`, {
    hint: 'Set ignore_unknown_extensions to pass over such files.',
  });
}
