import { ModuleError } from '@tsible/core/module';

/** The options of each section, in the file's order. */
export type Sections = Map<string, Map<string, string>>;

/** Reads a .repo file as Python's configparser does: an indented line goes on with the value above it. */
export function parseSections(text: string, path: string): Sections {
  const sections: Sections = new Map();
  let options: Map<string, string> | undefined;
  let last: { key: string; indent: number } | undefined;
  for (const [at, line] of text.split('\n').entries()) {
    const content = line.trim();
    if (/^(?:[#;]|$)/.test(content)) continue;
    const indent = line.search(/\S/);
    const header = /^\[(.+)\]/.exec(content)?.[1];
    const [, key, value = ''] = /^(.+?)\s*[=:]\s*(.*)$/.exec(content) ?? [];
    if (options && last && indent > last.indent) {
      options.set(last.key, `${options.get(last.key)}\n${content}`);
    } else if (header !== undefined) {
      options = sections.get(header) ?? new Map();
      sections.set(header, options);
      last = undefined;
    } else if (options && key !== undefined) {
      last = { key: key.toLowerCase(), indent };
      options.set(last.key, value);
    } else {
      throw new ModuleError(
        'repo-file-invalid',
        `Line ${at + 1} of ${path} is neither a section nor an option of one.`,
      );
    }
  }
  return sections;
}

export function formatSections(sections: Sections): string {
  const format = ([key, value]: readonly [string, string]): string => `${key} = ${value.replaceAll('\n', '\n\t')}\n`;
  return Array.from(sections, ([name, options]) => `[${name}]\n${Array.from(options, format).join('')}\n`).join('');
}

/** The form that is compared, and shown in a diff. */
export function describeSections(sections: Sections): string {
  const sorted = <T>(map: ReadonlyMap<string, T>): [string, T][] => [...map].sort(([a], [b]) => (a < b ? -1 : 1));
  const describe = (options: ReadonlyMap<string, string>): string =>
    sorted(options)
      .map(([key, value]) => `${key} = ${value}\n`)
      .join('');
  return sorted(sections)
    .map(([name, options]) => `[${name}]\n${describe(options)}\n`)
    .join('');
}
