import type { ResultEvent } from '../../events/index.js';
import { Dict, toJson, toText, toYaml, type Value } from '../../values/index.js';
import type { TextOptions } from './options.js';

const NEVER_SHOWN = ['failed', 'skipped', 'exception', 'warnings'];
const VERBOSE_ONLY = ['invocation', 'diff'];
const HIDDEN_BY_DEBUG = [
  'changed',
  'item',
  'ansible_loop_var',
  'ansible_index_var',
  'ansible_loop',
  'skip_reason',
  'failed_when_result',
  'attempts',
];

export const DEBUG = 'ansible.builtin.debug';

/** The keys of a result that Ansible prints. */
export function visibleResult({ result, task, status }: ResultEvent, verbosity: number): Dict {
  const entries = [...result].filter(
    ([key]) => !NEVER_SHOWN.includes(toText(key)) && (verbosity >= 3 || !VERBOSE_ONLY.includes(toText(key))),
  );
  if (task.action !== DEBUG || result.has('censored')) return new Dict(entries);
  if (result.has('msg')) return new Dict(entries.filter(([key]) => key === 'msg'));
  const loopNames = [result.get('ansible_loop_var'), result.get('ansible_index_var')];
  const asked = status === 'skipped' ? undefined : result.keys()[0];
  return new Dict(
    entries.filter(([key]) => key === asked || !(HIDDEN_BY_DEBUG.includes(toText(key)) || loopNames.includes(key))),
  );
}

/** What follows `=>`: JSON on one line or indented, or YAML on the lines below. */
export function formatResult(event: ResultEvent, options: TextOptions, isIndented = event.isShown): string {
  const result = visibleResult(event, options.verbosity);
  if (options.resultFormat === 'yaml') return formatYaml(result, options.prettyResults ?? true);
  return formatJson(result, (options.prettyResults ?? (isIndented || options.verbosity > 2)) ? '    ' : undefined);
}

export function formatJson(value: Value, indent: string | undefined): string {
  return toJson(withTextKeys(value), { indent, sortKeys: true, ensureAscii: false });
}

function formatYaml(result: Dict, isPretty: boolean): string {
  const shown = new Dict([...result].filter(([key]) => !(isPretty && /^std(?:out|err)_lines$/.test(toText(key)))));
  for (const stream of ['stdout', 'stderr']) {
    if (isPretty && result.has(stream) && result.has(`${stream}_lines`)) shown.set(`${stream}_lines`, '<omitted>');
  }
  const yaml = toYaml(withTextKeys(shown), {
    indent: 4,
    allowUnicode: true,
    defaultFlowStyle: false,
    multilineStyle: isPretty ? '|' : undefined,
  });
  return `\n${yaml.trimEnd().replace(/^(?=.)/gm, '    ')}`;
}

/** Keys of unlike types cannot be sorted together, so in such a dict they are first made text. */
function withTextKeys(value: Value): Value {
  if (Array.isArray(value)) return value.map(withTextKeys);
  if (!(value instanceof Dict)) return value;
  const isMixed = new Set(value.keys().map((key) => typeof key)).size > 1;
  return new Dict(
    Array.from(value, ([key, item]) => [isMixed && typeof key !== 'string' ? toJson(key) : key, withTextKeys(item)]),
  );
}

export function hostLabel({ host, delegate }: Pick<ResultEvent, 'host' | 'delegate'>): string {
  if (delegate === undefined) return host;
  return `${host} -> ${delegate.name}${delegate.address === undefined ? '' : `(${delegate.address})`}`;
}
