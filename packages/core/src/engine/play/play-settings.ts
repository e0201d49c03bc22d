import { didYouMean, ParseError, TsibleError, UsageError, ValueError } from '../../errors/index.js';
import { positionOf } from '../../files/index.js';
import { convert } from '../../module/index.js';
import type { Play } from '../../playbook/index.js';
import type { RenderContext } from '../../template/index.js';
import { Dict, OMIT, type Raw, toText, type Value, writtenText } from '../../values/index.js';
import { searchPathOf } from '../../vars/index.js';
import type { Project } from '../project/project.js';

export const STRATEGIES = ['linear', 'free', 'host_pinned'] as const;
export const ORDERS = ['inventory', 'reverse_inventory', 'sorted', 'reverse_sorted', 'shuffle'] as const;

const NO_HOSTS = 'expected a pattern or a list of them.';

/** The keywords that only a play has, rendered. */
export interface PlaySettings {
  readonly name: string;
  readonly patterns: readonly string[];
  readonly strategy: (typeof STRATEGIES)[number];
  /** The strategy `debug` is `linear` with the debugger on. */
  readonly debugsFailures: boolean;
  readonly order: (typeof ORDERS)[number];
  /** Batch sizes: numbers, or percentages such as `30%`. */
  readonly serial: readonly string[];
  readonly maxFailPercentage: number | undefined;
  readonly forceHandlers: boolean;
  readonly gatherFacts: boolean | undefined;
}

export async function playRenderContext(project: Project, play: Play): Promise<RenderContext> {
  return { scope: await project.variables.scope({ play }), searchPath: searchPathOf(play.context, play.directory) };
}

export async function playSettings(project: Project, play: Play): Promise<PlaySettings> {
  const context = await playRenderContext(project, play);

  async function keyword<T>(name: string, read: (value: Value) => T): Promise<T | undefined> {
    const raw: Raw = play.keywords.get(name) ?? null;
    try {
      const value = await project.templar.render(raw, context, { markErrors: name === 'name' });
      return value === null || value === OMIT ? undefined : read(value);
    } catch (error) {
      if (!(error instanceof TsibleError)) throw error;
      const { position = positionOf(play.keywords, name), hint } = error;
      // Ansible exits with a different code for these two keywords.
      const Refusal = { strategy: TsibleError, order: UsageError }[name] ?? ParseError;
      throw new Refusal('keyword-invalid', `Invalid value for '${name}': ${error.message}`, {
        position,
        hint,
        keyword: name,
        cause: error,
      });
    }
  }

  const hosts = await keyword('hosts', hostsOf);
  if (hosts === undefined)
    throw new ParseError('keyword-invalid', `Invalid value for 'hosts': ${NO_HOSTS}`, {
      position: positionOf(play.keywords, 'hosts'),
      keyword: 'hosts',
    });
  const strategy = (value: Value) =>
    oneOf(
      toText(value)
        .replace(/^(?:ansible\.(?:builtin|legacy)\.|(?:\w+\.\w+\.)?mitogen_)/, '')
        .replace(/^(?:mitogen|debug)$/, 'linear'),
      STRATEGIES,
    );
  return {
    name: ((await keyword('name', toText)) || nameFromHosts(play, hosts)).trim(),
    patterns: texts(hosts),
    strategy: (await keyword('strategy', strategy)) ?? strategy(project.settings.strategy),
    debugsFailures:
      project.settings.taskDebugger ||
      /(?:^|\.)debug$/.test((await keyword('strategy', toText)) ?? project.settings.strategy),
    order: (await keyword('order', (value) => oneOf(toText(value), ORDERS))) ?? 'inventory',
    serial: (await keyword('serial', (value) => texts(value).map(batchSize))) ?? [],
    maxFailPercentage: await keyword('max_fail_percentage', (value) => convert.float(toText(value).replace(/%$/, ''))),
    forceHandlers: (await keyword('force_handlers', convert.bool)) ?? project.settings.forceHandlers,
    gatherFacts: await keyword('gather_facts', convert.bool),
  };
}

/** The play's name and patterns for `--list-tasks` and its like, which tolerate undefined variables. */
export async function playHeading(project: Project, play: Play): Promise<Pick<PlaySettings, 'name' | 'patterns'>> {
  const context = await playRenderContext(project, play);
  const render = (name: string): Promise<Value> =>
    project.templar.render(play.keywords.get(name) ?? '', context, { markErrors: true });
  const hosts = await render('hosts');
  return { name: toText(await render('name')) || nameFromHosts(play, hosts), patterns: texts(hosts) };
}

/** An empty list is a valid play without hosts. Empty text is an error, because it comes from an unset variable. */
function hostsOf(value: Value): Value {
  if (value === '' || value instanceof Dict) throw new ValueError('wrong-type', NO_HOSTS);
  return value;
}

/** A list of patterns is shown as written, and a single template as its rendered value. */
function nameFromHosts({ keywords }: Play, hosts: Value): string {
  const written = keywords.get('hosts');
  return Array.isArray(written) ? written.map(writtenText).join(',') : toText(hosts);
}

function texts(value: Value): string[] {
  if (value instanceof Dict) throw new ValueError('wrong-type', 'expected text or a list, not a mapping.');
  return Array.isArray(value) ? value.flatMap(texts) : [writtenText(value)];
}

function batchSize(size: string): string {
  if (/^-?\d+(?:\.0+)?%?$/.test(size.trim())) return size.trim();
  throw new ValueError('wrong-type', `expected a number or a percentage, not '${size}'.`);
}

function oneOf<C extends string>(text: string, choices: readonly C[]): C {
  const chosen = choices.find((choice) => choice === text);
  if (chosen !== undefined) return chosen;
  throw new ValueError('wrong-choice', `'${text}' is not implemented; use one of ${choices.join(', ')}.`, {
    hint: didYouMean(text, choices),
  });
}
