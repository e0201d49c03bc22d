import { posix } from 'node:path';
import {
  configValues,
  Dict,
  parseConfig,
  parseJson,
  type ScriptOutput,
  type Value,
  ValueError,
} from '@tsible/core/module';
import type { Collector } from './collector.js';

const SUFFIX = '.fact';

/** The facts that the host's own files and programs in facts.d give. */
export const local: Collector = {
  name: 'local',
  minimal: true,
  needs: ({ factPath }) => (factPath === '' ? {} : { scripts: { folder: factPath, suffix: SUFFIX } }),
  collect: ({ scripts }, { warn }) => ({
    local: new Dict(scripts.map((script) => [posix.basename(script.path, SUFFIX), factOf(script, warn)])),
  }),
};

/** As in Ansible, a fact that cannot be read has the error message as its value. */
function factOf({ path, rc, stdout, stderr }: ScriptOutput, warn: (message: string) => void): Value {
  const fact = rc === 0 ? parseFact(stdout.replace(/^\ufeff/, '')) : undefined;
  if (fact !== undefined) return fact;
  const complaint =
    rc === 0
      ? `error loading facts as JSON or ini - please check content: ${path}`
      : `Failure executing fact script (${path}), rc: ${rc}, err: ${stderr}`;
  warn(complaint);
  return complaint;
}

function parseFact(text: string): Value | undefined {
  for (const parse of [parseJson, parseSections]) {
    try {
      return parse(text);
    } catch (error) {
      if (!(error instanceof ValueError)) throw error;
    }
  }
  return undefined;
}

/** Each section also gets the options of `DEFAULT`, after its own. */
function parseSections(text: string): Dict {
  const sections = configValues(parseConfig(text), (value) => value);
  const defaults = sections.get('DEFAULT') ?? [];
  sections.delete('DEFAULT');
  return new Dict<Value>(
    Array.from(sections, ([name, own]) => [name, interpolated(new Map([...own, ...defaults, ...own]))]),
  );
}

/** `%%` is a percent sign, and `%(name)s` another option of the section. Any other `%` stays as it is. */
function interpolated(options: ReadonlyMap<string, string | null>): Dict {
  const expand = (text: string, within: readonly string[]): string =>
    text.replace(/%%|%\(([^)]+)\)s/g, (whole, written?: string) => {
      if (written === undefined) return '%';
      const name = written.toLowerCase();
      const value = options.get(name);
      return typeof value !== 'string' || within.includes(name) ? whole : expand(value, [...within, name]);
    });
  return new Dict<Value>(Array.from(options, ([name, value]) => [name, value && expand(value, [name])]));
}
