import { defineModule, param } from '@tsible/core/module';
import { contentOf } from '../shared/describe.js';

export const slurp = defineModule({
  name: 'ansible.builtin.slurp',
  checkMode: true,
  plans: true,
  neverChanges: true,
  readsAhead: true,
  params: {
    src: param.path({ required: true, aliases: ['path'] }),
  },
  async run({ params: { src }, host }) {
    const { files } = await host.files.inspect([{ path: src, follow: true, contentUpTo: Number.POSITIVE_INFINITY }]);
    return { changed: false, content: contentOf(files[0]).toString('base64'), source: src, encoding: 'base64' };
  },
});
