import { didYouMean, type Position, TsibleError } from '../../errors/index.js';
import type { Leaf, Play } from '../../playbook/index.js';
import { type Raw, Template, toText, writtenText } from '../../values/index.js';
import { searchPathOf } from '../../vars/index.js';
import type { Project } from '../project/project.js';
import { HandlerIndex, type NamedHandler } from './handler-index.js';

/** Resolves notifications to handlers, for all the batches of a play. */
export class Handlers {
  #index = { lists: 0, ready: Promise.resolve(new HandlerIndex()) };

  constructor(
    private readonly project: Project,
    private readonly play: Play,
  ) {}

  /** Fails, or warns, if no handler has this name or listens to it. */
  async check(notification: string, position: Position | undefined): Promise<void> {
    if ((await this.index()).has(notification)) return;
    // Renders the names again, because a role may have added variables since they were first rendered.
    const index = await this.#read(0);
    if (index.has(notification)) return;
    const message = `The requested handler '${notification}' was not found in either the main handlers list nor in the listening handlers list.`;
    const hint = didYouMean(notification, index.notifications());
    if (this.project.settings.errorOnMissingHandler)
      throw new TsibleError('handler-missing', message, { position, hint });
    this.project.warn(message, position);
  }

  /** The index of the play's current handler lists. An included role adds a list, possibly once for each host. */
  index(): Promise<HandlerIndex> {
    const { lists, ready } = this.#index;
    return lists === this.play.handlers.length ? ready : this.#read(lists);
  }

  #read(firstList: number): Promise<HandlerIndex> {
    const lists = this.play.handlers.slice(firstList);
    const ready = this.#index.ready.then(async (index) => {
      const described: NamedHandler[][] = [];
      for (const list of lists) described.push(await Promise.all(list.map((handler) => this.#describe(handler))));
      for (const list of described) index.add(list);
      return index;
    });
    this.#index = { lists: this.play.handlers.length, ready };
    return ready;
  }

  async #describe(handler: Leaf): Promise<NamedHandler> {
    const { role } = handler.context;
    const own = handler.name === undefined ? [] : await this.#render(handler.name, handler);
    const prefixes = role === undefined ? [] : [`${role.name} : `, `${role.shortName} : `];
    const topics = await Promise.all(handler.listen.map((topic) => this.#render(topic, handler)));
    const spellings = (name: string): string[] => ['', ...prefixes].map((prefix) => prefix + name);
    return { handler, names: own.flatMap(spellings), topics: topics.flat().flatMap(spellings) };
  }

  /** Names are rendered without a host, so a name that needs a host's variable cannot be notified. */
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
