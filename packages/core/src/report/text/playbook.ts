import { basename } from 'node:path';
import type { EventListener, EventOf, ResultEvent, RunEvent, TaskInfo } from '../../events/index.js';
import { toText } from '../../values/index.js';
import { printDiff } from './diff.js';
import { formatFault, printWarning } from './fault.js';
import type { TextOptions } from './options.js';
import { printRecap } from './recap.js';
import { formatJson, formatResult, hostLabel, visibleResult } from './result.js';
import { resumeText } from './resume.js';
import type { Screen, Tone } from './screen.js';
import { printOutput } from './stream.js';

type Printers = { readonly [T in RunEvent['type']]?: (event: EventOf<T>) => void };

const ASYNC_WORDS = { running: 'POLL', ok: 'OK', failed: 'FAILED' };

/** Ansible's default output. Operators' scripts read it, so its lines stay as Ansible prints them. */
export function playbookReporter(screen: Screen, options: TextOptions): EventListener {
  const { printers } = new PlaybookReporter(screen, options);
  return <T extends RunEvent['type']>(event: EventOf<T> & { readonly type: T }) => printers[event.type]?.(event);
}

class PlaybookReporter {
  /** The task whose banner was printed last. */
  #current: TaskInfo | undefined;
  #isLockstep = true;
  #isDryRun = false;
  /** Many hosts often fail for one reason, which is explained once. */
  readonly #explained = new Set<string>();

  constructor(
    private readonly screen: Screen,
    private readonly options: TextOptions,
  ) {}

  readonly printers: Printers = {
    'playbook-start': (event) => this.#playbookStart(event),
    resume: ({ finished, next }) => this.screen.errorLine(resumeText(finished, next)),
    'play-start': (event) => this.#playStart(event),
    'no-hosts-matched': () => this.screen.line('skipping: no hosts matched', 'skip'),
    'no-hosts-remaining': () => this.screen.banner('NO MORE HOSTS LEFT'),
    'task-start': (event) => this.#taskStart(event),
    'item-result': (event) => this.#itemResult(event),
    'task-result': (event) => this.#taskResult(event),
    'task-retry': (event) => this.screen.line(retryLine(event, this.options), 'debug'),
    output: (event) => this.#output(event),
    'async-status': (event) => this.screen.line(asyncLine(event), 'debug'),
    notice: ({ text }) => this.screen.line(text),
    included: (event) => this.#included(event),
    warning: (event) => printWarning(this.screen, event),
    'retry-file': ({ path }) => this.screen.line(`\tto retry, use: --limit @${path}`),
    recap: (event) => this.#recap(event),
  };

  #playStart({ name, isLockstep, checkMode }: EventOf<'play-start'>): void {
    this.#isLockstep = isLockstep;
    this.#current = undefined;
    this.screen.banner(`PLAY${name === '' ? '' : ` [${name}]`}${this.#marker(checkMode)}`);
  }

  /** If some results are hidden, or hosts run independently, the banner is delayed until a result is printed. */
  #taskStart({ task }: EventOf<'task-start'>): void {
    if (this.#isLockstep && this.options.displayOkHosts && this.options.displaySkippedHosts) this.#banner(task);
  }

  #recap(event: EventOf<'recap'>): void {
    printRecap(this.screen, event, this.options.showCustomStats);
    if (this.#isDryRun) this.screen.banner('DRY RUN');
  }

  #playbookStart({ path, plays, checkMode }: EventOf<'playbook-start'>): void {
    if (this.options.verbosity > 1) {
      this.screen.banner(`PLAYBOOK: ${basename(path)}`);
      this.screen.line(`${plays} plays in ${path}`, 'verbose');
    }
    this.#isDryRun = checkMode && this.options.checkModeMarkers;
    if (this.#isDryRun) this.screen.banner('DRY RUN');
  }

  #output(event: EventOf<'output'>): void {
    if (!this.options.isStreaming) return;
    this.#banner(event.task);
    printOutput(this.screen, event);
  }

  #included({ task, target, hosts, label }: EventOf<'included'>): void {
    this.#banner(task);
    this.screen.line(`included: ${target} for ${hosts.join(', ')}${label ? ` => (item=${label})` : ''}`, 'included');
  }

  #itemResult(event: EventOf<'item-result'>): void {
    const item = `(item=${event.label})`;
    if (event.status === 'skipped') this.#success(event, ` => ${item} `);
    else if (event.status === 'ok' || event.status === 'changed') this.#success(event, ` => ${item}`);
    else this.#failure(event, `failed: [${hostLabel(event)}] ${item}`, 'error');
  }

  #taskResult(event: EventOf<'task-result'>): void {
    const { status, hasItems, task } = event;
    if (status === 'unreachable') this.#failure(event, `fatal: [${hostLabel(event)}]: UNREACHABLE!`, 'unreachable');
    // Ansible sums up a failed loop only for `debug` (`flow/loop-control`).
    else if (status === 'failed' && (!hasItems || (task.kind === 'debug' && !event.result.has('censored'))))
      this.#failure(event, `fatal: [${hostLabel(event)}]: FAILED!`, 'error');
    else if (status === 'skipped' || (status !== 'failed' && !hasItems && task.kind !== 'include'))
      this.#success(event, '');
    if (event.isIgnored) this.screen.line('...ignoring', 'skip');
  }

  #success(event: ResultEvent, suffix: string): void {
    const { status, task } = event;
    const { options } = this;
    if ((status === 'ok' && !options.displayOkHosts) || (status === 'skipped' && !options.displaySkippedHosts)) return;
    this.#banner(task);
    if (status === 'changed') printDiff(this.screen, event.diff, options.diffContext);
    const isDetailed = (event.isShown || options.verbosity > 0) && task.kind !== 'facts';
    const details = isDetailed ? ` => ${formatResult(event, options)}` : '';
    if (status === 'skipped') this.screen.line(`skipping: [${event.host}]${suffix}${details}`, 'skip');
    else this.screen.line(`${status}: [${hostLabel(event)}]${suffix}${details}`, status === 'ok' ? 'ok' : 'changed');
  }

  #failure(event: ResultEvent, lead: string, tone: Tone): void {
    const { screen, options } = this;
    const print = (text: string, own: Tone): void =>
      options.displayFailedStderr ? screen.errorLine(text, own) : screen.line(text, own);
    this.#banner(event.task);
    const explanation = event.fault && formatFault(event.fault);
    if (explanation !== undefined && !this.#explained.has(explanation)) {
      this.#explained.add(explanation);
      print(`${explanation}\n`, 'error');
    }
    if (options.showTaskPathOnFailure && options.verbosity < 2) this.#taskPath(event.task);
    print(`${lead} => ${formatResult(event, options)}`, tone);
  }

  #banner(task: TaskInfo): void {
    const previous = this.#current;
    const isSameTask =
      !this.#isLockstep && previous?.title === task.title && previous.location?.line === task.location?.line;
    if (previous?.id === task.id || isSameTask) return;
    this.#current = task;
    const args =
      task.args === undefined
        ? ''
        : ` ${Array.from(task.args, ([key, value]) => `${toText(key)}=${toText(value)}`).join(', ')}`;
    this.screen.banner(
      `${task.isHandler ? 'RUNNING HANDLER' : 'TASK'} [${task.title}${args}]${this.#marker(task.checkMode)}`,
    );
    if (this.options.verbosity > 1) this.#taskPath(task);
  }

  #taskPath({ location }: TaskInfo): void {
    if (location !== undefined) this.screen.line(`task path: ${location.file}:${location.line}`, 'debug');
  }

  #marker(checkMode: boolean): string {
    return checkMode && this.options.checkModeMarkers ? ' [CHECK MODE]' : '';
  }
}

function retryLine(event: EventOf<'task-retry'>, { verbosity }: TextOptions): string {
  const { task, retriesLeft, isShown } = event;
  const details = isShown || verbosity > 2 ? `Result was: ${formatJson(visibleResult(event, verbosity), '    ')}` : '';
  return `FAILED - RETRYING: [${hostLabel(event)}]: ${task.name || task.title} (${retriesLeft} retries left).${details}`;
}

function asyncLine({ state, host, jobId }: EventOf<'async-status'>): string {
  return `ASYNC ${ASYNC_WORDS[state]} on ${host}: jid=${jobId}${state === 'running' ? ' started=True finished=False' : ''}`;
}
