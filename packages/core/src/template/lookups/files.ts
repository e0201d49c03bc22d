import { basename, dirname, join } from 'node:path';
import { Dict, type Raw } from '../../values/index.js';
import type { CallContext } from '../call.js';
import { findFile, globFiles, readFoundFile, requireFile } from '../controller-files.js';
import { arg, defineLookup } from '../define.js';
import { strip } from '../python/text.js';

export const file = defineLookup({
  name: 'ansible.builtin.file',
  term: arg.str(),
  options: { lstrip: arg.flag(false), rstrip: arg.flag(true) },
  run: (names, { lstrip, rstrip }, context) =>
    names.map((name) => {
      const text = readFoundFile(name, context);
      const started = lstrip ? strip(text, undefined, 'start') : text;
      return rstrip ? strip(started, undefined, 'end') : started;
    }),
});

export const unvault = defineLookup({
  name: 'ansible.builtin.unvault',
  term: arg.str(),
  run: (names, _, context) => names.map((name) => readFoundFile(name, context)),
});

export const fileglob = defineLookup({
  name: 'ansible.builtin.fileglob',
  term: arg.str(),
  run: (patterns, _, context) =>
    patterns.flatMap((pattern) => {
      for (const folder of foldersFor(pattern, context)) {
        const glob = join(folder, basename(pattern));
        context.onRead?.('glob', glob);
        const found = globFiles(glob, context.environment.cwd);
        if (found.length > 0) return found;
      }
      return [];
    }),
});

/** Only the last part of a pattern is a glob. */
function foldersFor(pattern: string, context: CallContext): string[] {
  if (!pattern.includes('/')) return context.searchPath.flatMap((root) => [join(root, 'files'), root]);
  const folder = findFile(dirname(pattern), 'files', context);
  return folder === undefined ? [] : [folder];
}

const delimiter = arg.optional(arg.str());

export const template = defineLookup({
  name: 'ansible.builtin.template',
  term: arg.str(),
  options: {
    template_vars: arg.optional(arg.dict()),
    variable_start_string: delimiter,
    variable_end_string: delimiter,
    comment_start_string: delimiter,
    comment_end_string: delimiter,
    trim_blocks: arg.flag(true),
    // Ansible still accepts these two options, and ignores them.
    convert_data: arg.optional(arg.flag()),
    jinja2_native: arg.optional(arg.flag()),
  },
  run: (names, { template_vars = new Dict(), convert_data, jinja2_native, ...dialect }, context) =>
    names.map((name) => {
      const vars = new Dict<Raw>([['template_path', name], ...template_vars]);
      return context.renderFile(requireFile(name, 'templates', context), { ...dialect, vars });
    }),
});
