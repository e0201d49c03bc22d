import { linesOf } from '../shared/text-file.js';
import type { Edit } from './settings-file.js';

export const LOAD_FOLDER = '/etc/modules-load.d';
export const OPTIONS_FOLDER = '/etc/modprobe.d';
/** With a module's name after it, this names the setting under which a plan keeps the module. */
export const MODULE_SETTING = 'kernel module ';

interface Persistence {
  readonly name: string;
  readonly params: string;
  readonly persistent: 'present' | 'absent';
}

/** The kernel does not tell `-` from `_`. */
export function canonicalName(name: string): string {
  return name.replaceAll('-', '_');
}

/** What must change in the files, given by path, for the module to be loaded at boot with these parameters, or not at all. */
export function persistenceEdits(
  files: ReadonlyMap<string, string>,
  { name, params, persistent }: Persistence,
): Edit[] {
  const spelling = name.replaceAll('.', '\\.').replace(/[-_]/g, '[-_]');
  const loadLine = new RegExp(`^[ \\t]*${spelling}[ \\t]*(?:[#;].*)?$`, 'gm');
  const optionsLine = new RegExp(`^[ \\t]*options[ \\t]+${spelling}[ \\t]+([^#\\r\\n]*)`, 'gm');
  const having = (folder: string, line: RegExp) =>
    [...files].filter(([path, text]) => path.startsWith(folder) && text.search(line) >= 0);
  const [loading, setting] = [having(LOAD_FOLDER, loadLine), having(OPTIONS_FOLDER, optionsLine)];
  const commentOut = (path: string, line: RegExp): Edit => ({ path, apply: (text) => text.replace(line, '#$&') });
  if (persistent === 'absent') {
    return [
      ...loading.map(([path]) => commentOut(path, loadLine)),
      ...setting.map(([path]) => commentOut(path, optionsLine)),
    ];
  }
  const load = loading.length > 0 ? [] : [replaceLines(`${LOAD_FOLDER}/${name}.conf`, loadLine, [name])];
  const current = setting.flatMap(([, text]) => Array.from(text.matchAll(optionsLine), ([, options]) => options));
  const wanted = optionsOf(params);
  if (wanted.length === 0 || wanted.toSorted().join() === optionsOf(current.join(' ')).toSorted().join()) return load;
  const own = `${OPTIONS_FOLDER}/${name}.conf`;
  const lines = wanted.map((option) => `options ${name} ${option}`);
  const elsewhere = setting.filter(([path]) => path !== own).map(([path]) => commentOut(path, optionsLine));
  return [...load, ...elsewhere, replaceLines(own, optionsLine, lines)];
}

function optionsOf(text: string): string[] {
  return text.match(/(?:[^\s"]|"[^"]*")+/g) ?? [];
}

/** The file's other lines stay. */
function replaceLines(path: string, old: RegExp, lines: readonly string[]): Edit {
  const others = (text: string) => linesOf(text).filter((line) => line.search(old) < 0);
  return { path, apply: (text) => `${[...others(text), ...lines].join('\n')}\n` };
}
