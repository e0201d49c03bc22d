import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import {
  type RunEvent as EngineEvent,
  type VaultOptions as KeyringOptions,
  loadSettings,
  type Settings,
} from '@tsible/core';
import { UsageError } from '@tsible/core/module';
import { publicError } from '../boundary/errors.js';
import { checkOptions } from '../boundary/options.js';
import type { Shapes } from '../boundary/shapes.js';
import type { TsibleError } from '../error.js';
import type { SettingsOptions, VaultOptions } from '../types/options.js';
import { EventDispatcher } from './event-dispatcher.js';
import { Interruption } from './interruption.js';
import { enginePrompts } from './prompts.js';

/** The state of one library call: its event listeners and its interruption signals. */
export class Session {
  readonly dispatcher: EventDispatcher = new EventDispatcher(() => this.interruption.stop());
  readonly interruption: Interruption = new Interruption((stage) => this.dispatcher.emit({ type: 'interrupt', stage }));
  readonly #closers: (() => Promise<void>)[] = [];

  readonly atEnd = (close: () => Promise<void>): void => void this.#closers.push(close);

  async close(): Promise<void> {
    await Promise.all(this.#closers.map((close) => close()));
  }

  /** Loads the settings, and returns the engine's inputs from outside. `adjust` may override the settings. */
  async begin(options: VaultOptions, adjust = (settings: Settings): Settings => settings): Promise<KeyringOptions> {
    const { dispatcher, interruption } = this;
    const place = placeOf(options);
    // No event reaches the caller before the call has returned.
    await Promise.resolve();
    const warnings: EngineEvent[] = [];
    const settings = adjust(
      loadSettings({
        ...place,
        chosen: options.settings,
        warn: (message, position) =>
          warnings.push({ type: 'warning', message, isDeprecation: false, location: position?.locate() }),
      }),
    );
    dispatcher.configure(settings);
    warnings.forEach(dispatcher.emit);
    interruption.follow(options.signal);
    interruption.stopSignal.throwIfAborted();
    const { vaultPassword = {}, vaultIds } = options;
    const passwords = typeof vaultPassword === 'string' ? { [settings.vaultIdentity]: vaultPassword } : vaultPassword;
    return {
      ...place,
      settings,
      vaultIds,
      vaultSecrets: Object.entries(passwords).map(([id, password]) => ({ id, password })),
      signal: interruption.killSignal,
      secrets: dispatcher.secrets,
      prompts: enginePrompts(options.prompts, interruption.stopSignal, dispatcher.secrets),
    };
  }

  /**
   * Returns the root cause of the failure: a listener's error or an interruption takes priority over what was thrown.
   */
  explain(thrown: unknown): TsibleError {
    return publicError(
      this.dispatcher.failure ?? this.interruption.killSignal.reason ?? thrown,
      this.dispatcher.secrets,
    );
  }
}

/** Runs `work` in a session, for calls that return a single result and not a `Run`. */
export async function inSession<Options extends VaultOptions, T>(
  options: Options,
  shapes: Shapes<Options>,
  work: (session: Session) => Promise<T>,
): Promise<T> {
  const session = new Session();
  try {
    checkOptions(options, shapes);
    session.dispatcher.open(options);
    const answer = await work(session);
    await session.dispatcher.flush();
    if (session.dispatcher.failure !== undefined) throw session.dispatcher.failure;
    return answer;
  } catch (error) {
    throw session.explain(error);
  } finally {
    session.dispatcher.isOver = true;
    await session.close();
    session.interruption.end();
  }
}

/** Copies the working directory and environment, so that later changes to the process do not affect this call. */
export function placeOf(options: SettingsOptions): Pick<KeyringOptions, 'cwd' | 'env'> {
  const cwd = resolve(options.cwd ?? '.');
  if (existsSync(`${cwd}/.`)) return { cwd, env: { ...(options.env ?? process.env) } };
  throw new UsageError('option-invalid', `options.cwd is '${cwd}', which is no folder.`);
}
