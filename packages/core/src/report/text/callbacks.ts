import { type NativeCallback, nativeCallbackOf } from '../../ansible-syntax/index.js';
import type { EventListener, RunEvent } from '../../events/index.js';
import { jsonReporter } from '../json.js';
import { TextSpool } from '../spool.js';
import { briefReporter } from './brief.js';
import { warningReporter } from './fault.js';
import type { TextOptions } from './options.js';
import { playbookReporter } from './playbook.js';
import { profileReporter, roleProfileReporter, timerReporter } from './profile.js';
import type { Screen } from './screen.js';
import { summaryReporter } from './summary.js';

/** The settings that name Ansible's callback plugins. */
export interface Callbacks {
  readonly stdoutCallback: string;
  readonly callbacks: readonly string[];
}

/** The events that a stdout callback shows. Warnings, prompts and live output stay tsible's. */
const SHOWN_BY_CALLBACK = new Set<RunEvent['type']>([
  'playbook-start',
  'play-start',
  'no-hosts-matched',
  'no-hosts-remaining',
  'task-start',
  'item-result',
  'task-result',
  'task-retry',
  'async-status',
  'included',
  'recap',
]);

export function hasCallback({ callbacks }: Callbacks, name: NativeCallback): boolean {
  return callbacks.some((callback) => nativeCallbackOf(callback) === name);
}

/** The built-in reporter for a callback, if that is enabled. It gives way to a project's own plugin of that name. */
export function ifEnabled(options: Callbacks, name: NativeCallback, create: () => EventListener): EventListener[] {
  if (!hasCallback(options, name)) return [];
  const reporter = create();
  let isBridged = false;
  return [
    (event) => {
      if (event.type === 'callbacks-bridged') isBridged = event.names.includes(name);
      if (!isBridged) reporter(event);
    },
  ];
}

/** The output that `stdout_callback` and `callbacks_enabled` ask for. */
export function textReporters(screen: Screen, options: TextOptions & Callbacks): EventListener[] {
  const extras = [
    ...(options.verbosity > 0 ? [configReporter(screen), traceReporter(screen)] : []),
    ...ifEnabled(options, 'profile_tasks', () => profileReporter(screen, options)),
    ...ifEnabled(options, 'timer', () => timerReporter(screen)),
    ...ifEnabled(options, 'profile_roles', () => roleProfileReporter(screen, options)),
  ];
  const style = nativeCallbackOf(options.stdoutCallback);
  const standard = (reporter: EventListener): EventListener => unlessBridged(options.stdoutCallback, reporter);
  const playbook = (own: Partial<TextOptions>): EventListener[] => [
    standard(withoutFatalResult(playbookReporter(screen, { ...options, ...own }))),
    ...extras,
    standard(summaryReporter(screen)),
  ];
  switch (style) {
    case 'json':
      return [warningReporter(screen), standard(jsonCallback(screen, options))];
    case 'minimal':
    case 'oneline':
      return [standard(withoutFatalResult(briefReporter(screen, options, style))), ...extras];
    case 'yaml':
      return playbook({ resultFormat: 'yaml' });
    case 'skippy':
      return playbook({ displaySkippedHosts: false });
    default:
      return playbook({});
  }
}

/** Passes on what bridged callbacks print. Beside a JSON report, that goes to stderr, without the stdout callback's. */
export function callbackOutputReporter(screen: Screen, isText: boolean): EventListener {
  return (event) => {
    if (event.type !== 'callback-output' || (event.isOfStdoutCallback && !isText)) return;
    if (isText && event.stream === 'stdout') screen.raw(event.text);
    else screen.rawError(event.text);
  };
}

/** While the stdout callback runs through the bridge, the reporter shows only what that has failed to. */
function unlessBridged(name: string, reporter: EventListener): EventListener {
  let isBridged = false;
  return (event) => {
    if (event.type === 'callbacks-bridged') isBridged = event.names.includes(name);
    if (event.type === 'callback-missed') reporter(event.event);
    else if (!isBridged || !SHOWN_BY_CALLBACK.has(event.type)) reporter(event);
  };
}

/** As in Ansible, the document comes at the end, after any warning or question, and not at all if no play began. */
function jsonCallback(screen: Screen, { showCustomStats }: TextOptions): EventListener {
  const spool = new TextSpool();
  const reporter = jsonReporter(
    (text) => spool.add(text),
    () => showCustomStats,
  );
  let isWanted = false;
  return (event) => {
    reporter(event);
    isWanted ||= event.type === 'play-start' || (event.type === 'run-start' && event.slice !== undefined);
    if (event.type !== 'run-end') return;
    if (isWanted) spool.replay(0, spool.length, (text) => screen.raw(text));
    spool.close();
  };
}

/** Ansible prints no line for the result that ends a run with an error. */
function withoutFatalResult(reporter: EventListener): EventListener {
  return (event) => (event.type === 'task-result' && event.endsRun ? undefined : reporter(event));
}

function configReporter(screen: Screen): EventListener {
  return (event) => {
    if (event.type !== 'run-start') return;
    const { configFile } = event;
    screen.line(
      configFile === undefined ? 'No config file found; using defaults' : `Using ${configFile} as config file`,
      'verbose',
    );
  };
}

function traceReporter(screen: Screen): EventListener {
  return (event) => (event.type === 'trace' ? screen.line(`<${event.host}> ${event.text}`, 'verbose') : undefined);
}
