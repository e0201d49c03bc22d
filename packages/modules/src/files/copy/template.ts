import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { Dict, defineAction, ModuleError, param, type Raw } from '@tsible/core/module';
import { codecFor } from '../../shared/encoding.js';
import { requireNotEmpty } from '../../shared/options.js';
import { readLocal } from '../../shared/source.js';
import { place, placeParams, readDestination, uploadSource } from './place.js';

const NEWLINES = ['\n', '\r', '\r\n'];

export const template = defineAction({
  name: 'ansible.builtin.template',
  controllerFile: { folder: 'templates', option: 'src' },
  checkMode: true,
  plans: true,
  subject: { kind: 'path', option: 'dest' },
  readsAhead: true,
  params: {
    ...placeParams,
    src: param.str({ required: true }),
    block_start_string: param.str(),
    block_end_string: param.str(),
    variable_start_string: param.str(),
    variable_end_string: param.str(),
    comment_start_string: param.str(),
    comment_end_string: param.str(),
    trim_blocks: param.bool({ default: true }),
    lstrip_blocks: param.bool({ default: false }),
    newline_sequence: param.str({ default: '\n' }),
    output_encoding: param.str({ default: 'utf-8' }),
  },
  async run(context) {
    const { params, controller } = context;
    requireNotEmpty({ src: params.src, dest: params.dest });
    const codec = codecFor(params.output_encoding || 'utf-8');
    const path = controller.findFile('templates', params.src);
    const text = await controller.renderFile(path, {
      ...params,
      newline_sequence: newlineOf(params.newline_sequence),
      vars: Dict.from<Raw>({ template_path: params.src, template_destpath: params.dest }),
    });
    const mode = params.mode === 'preserve' ? readLocal(path, () => statSync(path)).mode & 0o7777 : 0;
    return place(context, await readDestination(context, basename(path)), uploadSource(path, mode, codec.encode(text)));
  },
});

/** The sequence may be written with real backslashes, as single quotes leave it. */
function newlineOf(given: string): string {
  const sequence = given.replaceAll('\\r', '\r').replaceAll('\\n', '\n');
  if (NEWLINES.includes(sequence)) return sequence;
  throw new ModuleError('option-invalid', 'newline_sequence needs to be one of: \\n, \\r or \\r\\n');
}
