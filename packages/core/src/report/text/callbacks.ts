import type { EventListener } from '../../events/index.js';
import { jsonReporter } from '../json.js';
import { TextSpool } from '../spool.js';
import { briefReporter } from './brief.js';
import { warningReporter } from './fault.js';
import type { TextOptions } from './options.js';
import { playbookReporter } from './playbook.js';
import { profileReporter } from './profile.js';
import type { Screen } from './screen.js';
import { summaryReporter } from './summary.js';

/** The settings that name Ansible's callback plugins. */
export interface Callbacks {
  readonly stdoutCallback: string;
  readonly callbacks: readonly string[];
}

const STYLES = ['default', 'minimal', 'oneline', 'yaml', 'skippy', 'json'];
const EXTRAS = ['profile_tasks', 'tree'];

const shortName = (callback: string): string => callback.slice(callback.lastIndexOf('.') + 1);

export function hasCallback({ callbacks }: Callbacks, name: string): boolean {
  return callbacks.some((callback) => shortName(callback) === name);
}

/** A warning for each callback that is asked for and not implemented. */
export function missingCallbacks({ stdoutCallback, callbacks }: Callbacks): string[] {
  return [
    ...(STYLES.includes(shortName(stdoutCallback))
      ? []
      : [`The stdout callback '${stdoutCallback}' is not implemented; the default output is used.`]),
    ...[...new Set(callbacks)]
      .filter((callback) => !EXTRAS.includes(shortName(callback)))
      .map((callback) => `The callback '${callback}' is not implemented, and is not run.`),
  ];
}

/** The output that `stdout_callback` and `callbacks_enabled` ask for. */
export function textReporters(screen: Screen, options: TextOptions & Callbacks): EventListener[] {
  const extras = [
    ...(options.verbosity > 0 ? [configReporter(screen), traceReporter(screen)] : []),
    ...(hasCallback(options, 'profile_tasks') ? [profileReporter(screen, options)] : []),
  ];
  const style = shortName(options.stdoutCallback);
  const playbook = (own: Partial<TextOptions>): EventListener[] => [
    withoutFatalResult(playbookReporter(screen, { ...options, ...own })),
    ...extras,
    summaryReporter(screen),
  ];
  switch (style) {
    case 'json':
      return [warningReporter(screen), jsonCallback(screen, options)];
    case 'minimal':
    case 'oneline':
      return [withoutFatalResult(briefReporter(screen, options, style)), ...extras];
    case 'yaml':
      return playbook({ resultFormat: 'yaml' });
    case 'skippy':
      return playbook({ displaySkippedHosts: false });
    default:
      return playbook({});
  }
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
