import { defineModule, type ModuleContext, ModuleError, type ModuleResult, param } from '@tsible/core/module';
import { editParams, editTextFile, missingFile } from './edit-file.js';
import { ensureLine, removeLines } from './line-edits.js';

const lineParams = {
  ...editParams,
  state: param.choice(['absent', 'present'], { default: 'present' }),
  regexp: param.str({ aliases: ['regex'] }),
  search_string: param.str(),
  line: param.str({ aliases: ['value'] }),
  insertafter: param.str(),
  insertbefore: param.str(),
  backrefs: param.bool({ default: false }),
  create: param.bool({ default: false }),
  firstmatch: param.bool({ default: false }),
};

type LineContext = ModuleContext<typeof lineParams>;

export const lineinfile = defineModule({
  name: 'ansible.builtin.lineinfile',
  checkMode: true,
  plans: true,
  subject: { kind: 'path', option: 'path' },
  readsAhead: true,
  params: lineParams,
  obsolete: ['follow'],
  mutuallyExclusive: [
    ['insertbefore', 'insertafter'],
    ['regexp', 'search_string'],
  ],
  run(context) {
    const { regexp, search_string, backrefs, state } = context.params;
    if (backrefs && search_string !== undefined) {
      throw new ModuleError('option-conflict', 'parameters are mutually exclusive: backrefs|search_string');
    }
    if (regexp === '' || search_string === '')
      context.warn('The search is empty, so it matches every line of the file.');
    return state === 'present' ? makePresent(context) : makeAbsent(context);
  },
});

async function makePresent(context: LineContext): Promise<ModuleResult> {
  const { params } = context;
  const { line, path } = params;
  if (params.backrefs && params.regexp === undefined) {
    throw new ModuleError('option-missing', 'regexp is required with backrefs=true');
  }
  if (line === undefined) throw new ModuleError('option-missing', 'line is required with state=present');
  return editTextFile(context, async (file) => {
    if (file.text === undefined && !params.create) throw missingFile('Destination', path);
    const anchors = { insertafter: params.insertafter || undefined, insertbefore: params.insertbefore || undefined };
    const { text, message } = ensureLine(file.text ?? '', { ...params, ...anchors, line });
    if (file.text === undefined && text === '') return { changed: false, msg: '', backup: '' };
    const saved = await file.save(text, message);
    return { ...saved, backup: saved.backup ?? '' };
  });
}

async function makeAbsent(context: LineContext): Promise<ModuleResult> {
  const { params } = context;
  if ((params.regexp ?? params.search_string ?? params.line) === undefined) {
    throw new ModuleError('option-missing', 'one of line, search_string, or regexp is required with state=absent');
  }
  return editTextFile(context, async (file) => {
    if (file.text === undefined) return { changed: false, msg: 'file not present' };
    const { text, found } = removeLines(file.text, params);
    const saved = await file.save(text, found > 0 ? `${found} line(s) removed` : '');
    return { ...saved, found, backup: saved.backup ?? '' };
  });
}
