import { posix } from 'node:path';
import { Dict, parseJson, type ScriptOutput, type Value, ValueError } from '@tsible/core/module';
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

/** As in Ansible, a fact that cannot be read holds the complaint. */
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
  try {
    return parseJson(text);
  } catch (error) {
    if (error instanceof ValueError) return parseSections(text);
    throw error;
  }
}

/** INI as Python's configparser reads it. An indented line goes on with the value above it. */
function parseSections(text: string): Dict | undefined {
  const sections = new Map<string, Dict>();
  let current: Dict | undefined;
  let open: { key: string; indent: number } | undefined;
  for (const line of text.split('\n').filter((one) => !/^\s*(?:[#;]|$)/.test(one))) {
    const indent = line.search(/\S/);
    const [, header, name, value = ''] = /^(?:\[(.+)\].*|(.+?)\s*[=:]\s*(.*))$/.exec(line.trim()) ?? [];
    if (current && open && indent > open.indent)
      current.set(open.key, `${String(current.get(open.key))}\n${line.trim()}`);
    else if (header !== undefined) {
      current = sections.get(header) ?? new Dict();
      sections.set(header, current);
      open = undefined;
    } else if (current && name !== undefined) {
      open = { key: name.toLowerCase(), indent };
      current.set(open.key, value);
    } else return undefined;
  }
  const defaults = [...(sections.get('DEFAULT') ?? [])];
  sections.delete('DEFAULT');
  return new Dict<Value>(Array.from(sections, ([name, own]) => [name, new Dict([...own, ...defaults, ...own])]));
}
