import { defineModule, param } from '@tsible/core/module';
import { editParams, editTextFile, headers, missingFile } from './edit-file.js';
import { replaceText, sectionPattern } from './replace-edit.js';

export const replace = defineModule({
  name: 'ansible.builtin.replace',
  checkMode: true,
  plans: true,
  subject: { kind: 'path', option: 'path' },
  readsAhead: true,
  params: {
    ...editParams,
    regexp: param.str({ required: true }),
    replace: param.str({ default: '' }),
    after: param.str(),
    before: param.str(),
  },
  obsolete: ['follow'],
  run(context) {
    const { params, diffMode } = context;
    return editTextFile(context, async (file) => {
      if (file.text === undefined) throw missingFile('Path', params.path);
      const replaced = replaceText(file.text, params);
      if (replaced === undefined) {
        const msg = `Pattern for before/after params did not match the given file: ${sectionPattern(params)}`;
        return { changed: false, msg, rc: 0 };
      }
      const isEdited = replaced.text !== file.text;
      const { changed, msg, backup, diff } = await file.save(
        replaced.text,
        isEdited ? `${replaced.count} replacements made` : '',
      );
      return {
        changed,
        msg,
        rc: 0,
        backup_file: backup,
        diff: isEdited && diffMode ? { ...diff[0], ...headers(params.path) } : undefined,
      };
    });
  },
});
