import {
  type RunEvent as EngineEvent,
  type EventListener,
  jsonReporter,
  junitReporter,
  maskEvent,
  type Settings,
} from '@tsible/core';
import { reasonOf, Secrets, TsibleError } from '@tsible/core/module';
import { isPublished, publicEvent } from '../boundary/events.js';
import type { RunEvent } from '../types/events.js';
import type { Report, VaultOptions } from '../types/options.js';
import { configuredReporters, documentReporter, planReporters } from './reports.js';

/** `published` builds the public event lazily, since most events of most runs are never read. */
export type Subscriber = (published: () => RunEvent, event: EngineEvent) => void;

/** Sends each engine event to the reports and the caller's listeners, with the run's secrets masked. */
export class EventDispatcher {
  readonly secrets = new Secrets();
  readonly #reporters = new Set<EventListener>();
  readonly #subscribers = new Set<Subscriber>();
  readonly #pendingWrites = new Set<Promise<unknown>>();
  #reports: readonly Report[] = [];
  #hasEnded = false;
  #settings: Settings | undefined;
  /** The first error thrown by one of the caller's listeners. That listener gets no more events. */
  failure: TsibleError | undefined;
  /** True once the call's result or error is final. */
  isOver = false;
  /** Set before `configure`. A plan's reports get only warnings, and the settings add no report of their own. */
  isPlan = false;

  constructor(private readonly onFailure: () => void) {}

  subscribe(subscriber: Subscriber): void {
    this.#subscribers.add(subscriber);
  }

  /** Adds a reader of the engine's own events, after masking. */
  addReporter(reporter: EventListener): void {
    this.#reporters.add(reporter);
  }

  get hasColor(): boolean {
    return this.#reports.some(({ format, hasColor }) => format === 'text' && hasColor);
  }

  /** Attaches the reporters that need no settings, so that they can report a configuration error. */
  open(options: VaultOptions): void {
    if (options.onEvent !== undefined) this.subscribe((published) => options.onEvent?.(published()));
    this.#reports = (options.reports ?? []).map((report) => this.#watched(report));
    const json = (write: (text: string) => void) => jsonReporter(write, () => this.#settings?.showCustomStats ?? false);
    for (const report of this.#reports) {
      if (report.format === 'jsonl') this.subscribe((published) => report.write(`${JSON.stringify(published())}\n`));
      if (report.format === 'json') this.#reporters.add(documentReporter(report, json));
      if (report.format === 'junit') this.#reporters.add(documentReporter(report, junitReporter));
    }
  }

  configure(settings: Settings): void {
    this.#settings = settings;
    const reporters = this.isPlan
      ? planReporters(this.#reports, settings)
      : configuredReporters(this.#reports, settings, this.warn);
    for (const reporter of reporters) this.#reporters.add(reporter);
  }

  /** Resolves when all promises returned by the reports' `write` functions have settled. */
  async flush(): Promise<void> {
    await Promise.all(this.#pendingWrites);
  }

  readonly warn = (message: string): void =>
    this.emit({ type: 'warning', message, isDeprecation: false, location: undefined });

  readonly emit: EventListener = (unmasked) => {
    // An abandoned run may keep working after `run-end`. Its later events are dropped.
    if (this.#hasEnded) return;
    this.#hasEnded = unmasked.type === 'run-end';
    const event = maskEvent(unmasked, this.secrets);
    this.#notify(this.#reporters, (reporter) => reporter(event));
    if (!isPublished(event)) return;
    const time = Date.now();
    let made: RunEvent | undefined;
    const published = (): RunEvent => (made ??= publicEvent(event, time, this.#settings?.diffContext ?? 0));
    this.#notify(this.#subscribers, (subscriber) => subscriber(published, event));
  };

  /**
   * Wraps a report so that a rejected `write` fails the call, like one that throws. The report then gets no more text.
   */
  #watched(report: Report): Report {
    let isBroken = false;
    const watch = (write: (text: string) => unknown) => (text: string) => {
      const writing = isBroken ? undefined : write(text);
      if (!(writing instanceof Promise)) return;
      const pending: Promise<unknown> = writing
        .catch((cause: unknown) => {
          isBroken = true;
          this.#fail(cause);
        })
        .then(() => this.#pendingWrites.delete(pending));
      this.#pendingWrites.add(pending);
    };
    return {
      format: report.format,
      isStreaming: report.isStreaming,
      hasColor: report.hasColor,
      write: watch((text) => report.write(text)),
      ...(report.writeError && { writeError: watch((text) => report.writeError?.(text)) }),
      get columns() {
        return report.columns;
      },
    };
  }

  /** A listener's error must not propagate to the engine, where it would leave a task half done. */
  #notify<Listener>(listeners: Set<Listener>, call: (listener: Listener) => unknown): void {
    for (const listener of listeners) {
      try {
        const returned = call(listener);
        if (returned instanceof Promise) returned.catch((cause: unknown) => this.#drop(listeners, listener, cause));
      } catch (cause) {
        this.#drop(listeners, listener, cause);
      }
    }
  }

  #drop<Listener>(listeners: Set<Listener>, listener: Listener, cause: unknown): void {
    if (!listeners.delete(listener)) return;
    // The call has already settled, so the error surfaces as the caller's own unhandled rejection.
    if (this.isOver) throw cause;
    this.#fail(cause);
  }

  #fail(cause: unknown): void {
    this.failure ??= new TsibleError('listener-failed', `A reader of the events failed: ${reasonOf(cause)}`, { cause });
    this.onFailure();
  }
}
