import { type ModuleContext, param } from '@tsible/core/module';
import { attributeParams } from '../../shared/attributes.js';

const TIME_FORMAT = '%Y%m%d%H%M.%S';

export const fileParams = {
  ...attributeParams,
  path: param.path({ required: true, aliases: ['dest', 'name'] }),
  state: param.choice(['absent', 'directory', 'file', 'hard', 'link', 'touch']),
  src: param.path(),
  recurse: param.bool({ default: false }),
  force: param.bool({ default: false }),
  follow: param.bool({ default: true }),
  modification_time: param.str(),
  modification_time_format: param.str({ default: TIME_FORMAT }),
  access_time: param.str(),
  access_time_format: param.str({ default: TIME_FORMAT }),
};

export type FileContext = ModuleContext<typeof fileParams>;
export type FileOptions = FileContext['params'];
