import {
  type RunEvent as EngineEvent,
  type EventListener,
  junitReporter,
  maskEvent,
  type Settings,
} from '@tsible/core';
import { reasonOf, Secrets, TsibleError } from '@tsible/core/module';
import { isPublished, publicEvent } from '../boundary/events.js';
import type { RunEvent } from '../types/events.js';
import type { VaultOptions } from '../types/options.js';
import { configuredReporters } from './reports.js';

/** `published` makes the public form when it is first asked for, since most runs have no reader for most events. */
export type Subscriber = (published: () => RunEvent, event: EngineEvent) => void;

/** Hands each of the engine's events to the reports and to the caller, with the run's secrets masked. */
export class Outlet {
  readonly secrets = new Secrets();
  readonly #reporters = new Set<EventListener>();
  readonly #subscribers = new Set<Subscriber>();
  #diffContext = 0;
  /** The first error that a listener of the caller threw. That listener hears no more. */
  failure: TsibleError | undefined;
  /** The call's outcome has been decided. */
  isOver = false;

  constructor(private readonly onFailure: () => void) {}

  subscribe(subscriber: Subscriber): void {
    this.#subscribers.add(subscriber);
  }

  /** Those that need no settings, so that they also tell of a run whose settings are wrong. */
  open(options: VaultOptions): void {
    if (options.onEvent !== undefined) this.subscribe((published) => options.onEvent?.(published()));
    for (const report of options.reports ?? []) {
      if (report.format === 'jsonl') this.subscribe((published) => report.write(`${JSON.stringify(published())}\n`));
      if (report.format === 'junit') this.#reporters.add(junitReporter((text) => report.write(text)));
    }
  }

  configure({ reports = [] }: VaultOptions, settings: Settings): void {
    this.#diffContext = settings.diffContext;
    for (const reporter of configuredReporters(reports, settings, this.warn)) this.#reporters.add(reporter);
  }

  readonly warn = (message: string): void =>
    this.emit({ type: 'warning', message, isDeprecation: false, location: undefined });

  readonly emit: EventListener = (unmasked) => {
    const event = maskEvent(unmasked, this.secrets);
    this.#tell(this.#reporters, (reporter) => reporter(event));
    if (!isPublished(event)) return;
    const time = Date.now();
    let made: RunEvent | undefined;
    const published = (): RunEvent => (made ??= publicEvent(event, time, this.#diffContext));
    this.#tell(this.#subscribers, (subscriber) => subscriber(published, event));
  };

  /** An error must not reach the engine, which would leave a task half done. */
  #tell<Listener>(listeners: Set<Listener>, tell: (listener: Listener) => unknown): void {
    for (const listener of listeners) {
      try {
        const told = tell(listener);
        if (told instanceof Promise) told.catch((cause: unknown) => this.#drop(listeners, listener, cause));
      } catch (cause) {
        this.#drop(listeners, listener, cause);
      }
    }
  }

  #drop<Listener>(listeners: Set<Listener>, listener: Listener, cause: unknown): void {
    if (!listeners.delete(listener)) return;
    // No result is left to carry it, so it stays the caller's own unhandled rejection.
    if (this.isOver) throw cause;
    this.failure ??= new TsibleError('listener-failed', `A reader of the events failed: ${reasonOf(cause)}`, { cause });
    this.onFailure();
  }
}
