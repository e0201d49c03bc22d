import { didYouMean, type Position, TsibleError } from '../../errors/index.js';
import type { Leaf, Play } from '../../playbook/index.js';
import { type Raw, Template, toText, writtenText } from '../../values/index.js';
import { searchPathOf } from '../../vars/index.js';
import type { Project } from '../project/project.js';

interface Named {
  readonly handler: Leaf;
  /** Its own name and, in a role, that name after the role's. */
  readonly names: readonly string[];
  readonly topics: readonly string[];
}

/** Finds the handlers that a notification means. */
export class Handlers {
  #index: { readonly lists: number; readonly named: Promise<Named[]> } | undefined;

  constructor(
    private readonly project: Project,
    private readonly play: Play,
  ) {}

  /** The one handler of that name, and all that listen to it. Of two listeners with one name, only the first counts. */
  async find(notification: string): Promise<Leaf[]> {
    const named = await this.#named();
    const listeners = named.filter(({ topics }) => topics.includes(notification));
    const isFirst = ({ handler, names: [name] }: Named, index: number): boolean =>
      index ===
      listeners.findIndex((other) =>
        name === undefined ? isSameSource(other.handler, handler) : other.names[0] === name,
      );
    const found = [
      ...named.filter(({ names }) => names.includes(notification)).slice(0, 1),
      ...listeners.filter(isFirst),
    ];
    return found.map(({ handler }) => handler);
  }

  /** Refuses a notification that no handler would answer. */
  async check(notification: string, position: Position | undefined): Promise<void> {
    const known = (await this.#named()).flatMap(({ names, topics }) => [...names, ...topics]);
    if (known.includes(notification)) return;
    const message = `The requested handler '${notification}' was not found in either the main handlers list nor in the listening handlers list.`;
    const hint = didYouMean(notification, known);
    if (this.project.settings.errorOnMissingHandler)
      throw new TsibleError('handler-missing', message, { position, hint });
    this.project.warn(message, position);
  }

  /** The last loaded list first. It is built again when an included role has added a list. */
  #named(): Promise<Named[]> {
    const { handlers } = this.play;
    if (this.#index?.lists !== handlers.length) {
      this.#index = {
        lists: handlers.length,
        named: Promise.all(
          handlers
            .toReversed()
            .flat()
            .map((handler) => this.#describe(handler)),
        ),
      };
    }
    return this.#index.named;
  }

  async #describe(handler: Leaf): Promise<Named> {
    const { role } = handler.context;
    const own = handler.name === undefined ? [] : await this.#render(handler.name, handler);
    const prefixes = role === undefined ? [] : [`${role.name} : `, `${role.shortName} : `];
    const topics = await Promise.all(handler.listen.map((topic) => this.#render(topic, handler)));
    return {
      handler,
      names: own.flatMap((name) => ['', ...prefixes].map((prefix) => prefix + name)),
      topics: topics.flat(),
    };
  }

  /** Names are rendered without a host. One that needs a host's variable cannot be notified. */
  async #render(raw: Raw, { context }: Leaf): Promise<string[]> {
    if (!(raw instanceof Template)) return [writtenText(raw)];
    const { templar, variables, warn } = this.project;
    try {
      const scope = await variables.scope({ play: this.play, context });
      const value = await templar.render(raw, { scope, searchPath: searchPathOf(context, this.play.directory) });
      return Array.isArray(value) ? value.map(toText) : [toText(value)];
    } catch (error) {
      if (!(error instanceof TsibleError)) throw error;
      warn(`The handler '${raw.text}' cannot be notified by this name: ${error.message}`, raw.position);
      return [];
    }
  }
}

/** A role that is used twice brings its handlers twice. */
function isSameSource({ position: a }: Leaf, { position: b }: Leaf): boolean {
  return a?.source.path === b?.source.path && a?.offset === b?.offset;
}
