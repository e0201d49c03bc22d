import type { Module } from '@tsible/core/module';
import { unarchive } from './archive/unarchive.js';
import { assemble } from './copy/assemble.js';
import { copy } from './copy/copy.js';
import { template } from './copy/template.js';
import { blockinfile } from './edit/blockinfile.js';
import { iniFile } from './edit/ini-file.js';
import { lineinfile } from './edit/lineinfile.js';
import { replace } from './edit/replace.js';
import { fetch } from './fetch.js';
import { file } from './file/file.js';
import { find } from './find/find.js';
import { archive } from './pack/archive.js';
import { slurp } from './slurp.js';
import { stat } from './stat.js';
import { synchronize } from './synchronize/synchronize.js';
import { tempfile } from './tempfile.js';

export const fileModules: readonly Module[] = [
  archive,
  iniFile,
  synchronize,
  assemble,
  blockinfile,
  copy,
  fetch,
  file,
  find,
  lineinfile,
  replace,
  slurp,
  stat,
  tempfile,
  template,
  unarchive,
];
