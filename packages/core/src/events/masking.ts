import { type Location, withoutSourceLine } from '../errors/index.js';
import { type Secrets, STARS } from '../secrets/index.js';
import { decodeLossless } from '../text/index.js';
import { Dict, Tuple, toText, type Value } from '../values/index.js';
import type { Fault, ResultEvent, RunEvent, TaskInfo } from './events.js';
import { withoutReplacedSecrets } from './replaced-secrets.js';

/** An event with the run's secrets masked. Names of hosts and files stay, so that readers can still tell events apart. */
export function maskEvent(event: RunEvent, secrets: Secrets): RunEvent {
  if (secrets.isEmpty && !('fault' in event && event.fault !== undefined)) return event;
  const masked = maskFields(event, secrets);
  return 'task' in masked ? { ...masked, task: maskTask(masked.task, secrets) } : masked;
}

function maskFields(event: RunEvent, secrets: Secrets): RunEvent {
  switch (event.type) {
    case 'item-result':
      return isPrintedOnPurpose(event) ? event : { ...maskResult(event, secrets), label: secrets.mask(event.label) };
    case 'task-result':
    case 'task-retry':
      return isPrintedOnPurpose(event) ? event : maskResult(event, secrets);
    case 'output':
    case 'notice':
    case 'trace':
      return { ...event, text: secrets.mask(event.text) };
    case 'module-retry':
      return { ...event, reason: secrets.mask(event.reason) };
    case 'included':
      return { ...event, label: event.label && secrets.mask(event.label) };
    case 'resume':
      return { ...event, next: new Map(Array.from(event.next, ([host, task]) => [host, secrets.mask(task)])) };
    case 'play-start':
      return { ...event, name: secrets.mask(event.name), keywords: () => maskDict(event.keywords(), secrets) };
    case 'warning':
      return { ...event, message: secrets.mask(event.message), location: maskLocation(event.location, secrets) };
    case 'recap':
      return {
        ...event,
        customStats: new Map(Array.from(event.customStats, ([owner, stats]) => [owner, maskDict(stats, secrets)])),
      };
    case 'run-end':
      return { ...event, fault: event.fault && maskFault(event.fault, secrets) };
    default:
      return event;
  }
}

function isPrintedOnPurpose({ task, status }: ResultEvent): boolean {
  return task.kind === 'debug' && (status === 'ok' || status === 'changed');
}

function maskResult<Event extends ResultEvent>(event: Event, secrets: Secrets): Event {
  const result = maskDict(event.result, secrets);
  const masked = result.get('diff');
  if (masked !== undefined) result.set('diff', withoutReplacedSecrets(masked));
  const diff = event.diff === undefined ? undefined : result.get('diff');
  return { ...event, result, diff, fault: event.fault && maskFault(event.fault, secrets) };
}

export function maskFault({ message, hint, location, ...rest }: Fault, secrets: Secrets): Fault {
  return {
    ...rest,
    message: secrets.mask(message),
    hint: hint && secrets.mask(hint),
    location: maskLocation(location, secrets),
  };
}

/** The passwords in a file that failed to parse are not known yet, so a line that may hold one is dropped. */
export function maskLocation(location: Location | undefined, secrets: Secrets): Location | undefined {
  const line = location?.sourceLine ?? '';
  return /ansible_\w*(?:pass|private_key\b)/.test(line) || secrets.mask(line) !== line
    ? withoutSourceLine(location)
    : location;
}

function maskTask(task: TaskInfo, secrets: Secrets): TaskInfo {
  return {
    ...task,
    title: secrets.mask(task.title),
    name: secrets.mask(task.name),
    args: task.args && maskDict(task.args, secrets),
    definition() {
      const { id, keywords } = task.definition();
      return { id, keywords: maskDict(keywords, secrets) };
    },
  };
}

function maskDict(dict: Dict, secrets: Secrets): Dict {
  return new Dict(Array.from(dict, ([key, item]) => [maskKey(key, secrets), maskValue(item, secrets)]));
}

/** Ordinary result keys are not masked, even if a vault holds the same word. */
function maskKey(key: Value, secrets: Secrets): Value {
  return typeof key === 'string' && /^[a-z_]+$/.test(key) ? key : maskValue(key, secrets);
}

export function maskValue(value: Value, secrets: Secrets): Value {
  if (typeof value === 'string') return secrets.mask(value);
  if (value instanceof Dict) return maskDict(value, secrets);
  if (value instanceof Tuple) return new Tuple(value.items.map((item) => maskValue(item, secrets)));
  if (Array.isArray(value))
    return value.every((item) => typeof item === 'string')
      ? secrets.maskWords(value)
      : value.map((item) => maskValue(item, secrets));
  if (typeof value !== 'number' && typeof value !== 'bigint' && !(value instanceof Uint8Array)) return value;
  const text = value instanceof Uint8Array ? decodeLossless(Buffer.from(value)) : toText(value);
  return secrets.mask(text) === text ? value : STARS;
}
