import type { ResultEvent } from '../../events/index.js';
import { Dict, toJson, toText, toYaml, type Value } from '../../values/index.js';
import type { TextOptions } from './options.js';

const NEVER_SHOWN = ['failed', 'skipped', 'exception', 'warnings'];
const VERBOSE_ONLY = ['invocation', 'diff'];
const HIDDEN_BY_DEBUG = ['changed', 'ansible_loop_var', 'ansible_index_var', 'ansible_loop', 'skip_reason'];

/** The keys of a result that Ansible prints. */
export function visibleResult({ result, status }: ResultEvent, verbosity: number): Dict {
  const hidden = [
    ...NEVER_SHOWN,
    ...(verbosity >= 3 ? [] : VERBOSE_ONLY),
    ...(status === 'skipped' ? ['results'] : []),
  ];
  return without(result, hidden);
}

/** For `debug`, keeps only what the task was asked to print. */
function trimmedResult(event: ResultEvent, verbosity: number): Dict {
  const result = visibleResult(event, verbosity);
  if (event.task.kind !== 'debug' || result.has('censored')) return result;
  return result.has('msg') ? Dict.of(['msg', result.get('msg') ?? null]) : without(result, HIDDEN_BY_DEBUG);
}

function without(result: Dict, keys: readonly string[]): Dict {
  return new Dict([...result].filter(([key]) => !keys.includes(toText(key))));
}

/** What follows `=>`: JSON on one line or indented, or YAML on the lines below. */
export function formatResult(event: ResultEvent, options: TextOptions, isIndented = event.isShown): string {
  const result = trimmedResult(event, options.verbosity);
  if (options.resultFormat === 'yaml') return formatYaml(result, options.prettyResults ?? true);
  return formatJson(result, (options.prettyResults ?? (isIndented || options.verbosity > 2)) ? '    ' : undefined);
}

/** As in Ansible, a byte that is not UTF-8 is shown as a question mark. */
export function formatJson(value: Value, indent: string | undefined): string {
  const json = toJson(withTextKeys(value), { indent, sortKeys: true, ensureAscii: false });
  return json.includes('\\udc')
    ? json.replace(/\\\\|(?:\\udc..)+/g, (found) => (found.length === 2 ? found : '?'))
    : json;
}

function formatYaml(result: Dict, isPretty: boolean): string {
  const shown = new Dict([...result].filter(([key]) => !(isPretty && /^std(?:out|err)_lines$/.test(toText(key)))));
  for (const stream of ['stdout', 'stderr']) {
    if (isPretty && result.has(stream) && result.has(`${stream}_lines`)) shown.set(`${stream}_lines`, '<omitted>');
  }
  const yaml = toYaml(withTextKeys(isPretty ? forBlocks(shown) : shown), {
    indent: 4,
    allowUnicode: true,
    defaultFlowStyle: false,
    multilineStyle: isPretty ? '|' : undefined,
  });
  return `\n${yaml.trimEnd().replace(/^(?=.)/gm, '    ')}`;
}

/** A block scalar cannot hold tabs, control characters or spaces at a line's end, so text of several lines loses them. */
function forBlocks(value: Value): Value {
  if (Array.isArray(value)) return value.map(forBlocks);
  if (value instanceof Dict) return new Dict(Array.from(value, ([key, item]) => [key, forBlocks(item)]));
  if (typeof value !== 'string' || !value.includes('\n')) return value;
  const lines = value.trimEnd().split('\n');
  const expandTabs = (line: string): string =>
    line.split('\t').reduce((done, part) => done + ' '.repeat(8 - (done.length % 8)) + part);
  return lines
    .map((line) =>
      expandTabs(line)
        .replace(/\p{Cc}/gu, '')
        .trimEnd(),
    )
    .join('\n');
}

/** Keys of different types cannot be sorted together, so in such a dict they are first converted to strings. */
export function withTextKeys(value: Value): Value {
  if (Array.isArray(value)) return value.map(withTextKeys);
  if (!(value instanceof Dict)) return value;
  const isMixed = new Set(value.keys().map((key) => typeof key)).size > 1;
  return new Dict(
    Array.from(value, ([key, item]) => [
      key === null ? 'None' : isMixed && typeof key !== 'string' ? toJson(key) : key,
      withTextKeys(item),
    ]),
  );
}

export function hostLabel({ host, delegate, status }: ResultEvent): string {
  if (delegate === undefined) return host;
  return `${host} -> ${delegate.name}${delegate.address === undefined || status === 'unreachable' ? '' : `(${delegate.address})`}`;
}
