import { ConfigError, configValues, ModuleError, parseConfig } from '@tsible/core/module';

/** The options of each section, in the file's order. */
export type Sections = Map<string, Map<string, string>>;

export function parseSections(text: string, path: string): Sections {
  try {
    return configValues(parseConfig(text), (value) => value ?? '');
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    const line = text.slice(0, error.offset).split('\n').length;
    throw new ModuleError('repo-file-invalid', `Line ${line} of ${path} is neither a section nor an option of one.`);
  }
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
