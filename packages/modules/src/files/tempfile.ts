import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import { defineModule, param } from '@tsible/core/module';
import { describeFile } from '../shared/describe.js';
import { temporaryFolder } from '../shared/scratch.js';

export const tempfile = defineModule({
  name: 'ansible.builtin.tempfile',
  checkMode: false,
  plans: true,
  params: {
    state: param.choice(['file', 'directory'], { default: 'file' }),
    path: param.path(),
    prefix: param.str({ default: 'ansible.' }),
    suffix: param.str({ default: '' }),
  },
  async run({ params: { state, path: folder, prefix, suffix }, host }) {
    const name = `${prefix}${randomUUID().slice(0, 8)}${suffix}`;
    const { cwd } = await host.identity();
    const path = posix.resolve(cwd, folder ?? (await temporaryFolder(host)), name);
    const { stat } = await host.files.change([{ kind: 'reserve', path, folder: state === 'directory' }], path);
    return { changed: true, path, ...describeFile(stat) };
  },
});
