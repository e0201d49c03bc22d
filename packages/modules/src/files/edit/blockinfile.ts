import { defineModule, param } from '@tsible/core/module';
import { editBlock } from './block-edit.js';
import { editParams, editTextFile, missingFile } from './edit-file.js';

export const blockinfile = defineModule({
  name: 'ansible.builtin.blockinfile',
  checkMode: true,
  plans: true,
  subject: { kind: 'path', option: 'path' },
  readsAhead: true,
  params: {
    ...editParams,
    state: param.choice(['absent', 'present'], { default: 'present' }),
    block: param.str({ default: '', aliases: ['content'] }),
    marker: param.str({ default: '# {mark} ANSIBLE MANAGED BLOCK' }),
    marker_begin: param.str({ default: 'BEGIN' }),
    marker_end: param.str({ default: 'END' }),
    insertafter: param.str(),
    insertbefore: param.str(),
    create: param.bool({ default: false }),
    append_newline: param.bool({ default: false }),
    prepend_newline: param.bool({ default: false }),
  },
  obsolete: ['follow'],
  mutuallyExclusive: [['insertbefore', 'insertafter']],
  run(context) {
    const { params } = context;
    const { path, state } = params;
    return editTextFile(context, async (file) => {
      if (file.text === undefined && !params.create) throw missingFile('Path', path);
      if (file.text === undefined && state === 'absent') return { changed: false, msg: `File ${path} not present` };
      const marker = (mark: string): string => params.marker.split('{mark}').join(mark);
      const block = state === 'present' ? params.block : '';
      const text = editBlock(file.text ?? '', {
        ...params,
        block,
        begin: marker(params.marker_begin),
        end: marker(params.marker_end),
      });
      const { backup, ...saved } = await file.save(text, messageFor(file.text, text, block));
      return { ...saved, backup_file: backup };
    });
  },
});

function messageFor(before: string | undefined, after: string, block: string): string {
  if (before === undefined) return 'File created';
  if (before === after) return '';
  return block === '' ? 'Block removed' : 'Block inserted';
}
