import { closeSync, openSync, readSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { type Position, reasonOf, TsibleError } from '../../errors/index.js';
import { expandName, firstExisting, isVault, positionOf, readBytes, searchCandidates } from '../../files/index.js';
import { type Controller, convert, type Effect, type Route } from '../../module/index.js';
import type { Condition } from '../../playbook/index.js';
import { Dict, Expression, type Raw, Template, type Value, writtenText } from '../../values/index.js';
import { searchPathOf } from '../../vars/index.js';

import type { Item } from './job.js';
import { targetOf } from './target.js';

/** What an action module requested through its `Controller` while it ran. */
export interface Requests {
  readonly effects: Effect[];
  isShown: boolean;
  /** The module read variables from a vault, so its result is hidden as under `no_log`. */
  isSecret: boolean;
}

export function createController(item: Item, requests: Requests, runModule: Controller['runModule']): Controller {
  const { job, evaluator, delegate } = item;
  const { runtime } = job;
  const { play } = runtime;
  const { project } = runtime;
  const { templar, context } = evaluator;
  return {
    inventoryHostname: job.host.name,
    playbookDirectory: play.directory,
    verbosity: project.settings.verbosity,
    noLog: item.noLog,
    factsModules: project.settings.factsModules,
    runModule,
    definition: (name) => evaluator.scope.get(name),
    variable: async (name) => {
      const raw = evaluator.scope.get(name);
      return raw === undefined ? undefined : evaluator.render(raw);
    },
    fact: (name) => project.variables.store((delegate?.host ?? job.host).name).namespacedFacts.get(name),
    findFile: (folder, name) => {
      const searchPath = searchPathOf(job.leaf.context, play.directory);
      const path = firstExisting(searchCandidates(searchPath, folder, expandName(name, project.options.env)), name);
      context.onRead?.('file', path);
      return path;
    },
    findVariablesFolder: (name) => {
      const path = firstExisting(variablesFolders(item, expandName(name, project.options.env)), name);
      context.onRead?.('file', path);
      return path;
    },
    decryptFile: (path) => (startsAsVault(path) ? project.loader.decrypt(path, readBytes(path)) : undefined),
    renderFile: (path, options) => templar.renderFile(path, context, options),
    loadVariables: (path) => {
      context.onRead?.('file', path);
      const vars = project.loader.loadVariables(path, { fresh: true });
      requests.isSecret ||= startsAsVault(path);
      return vars;
    },
    render: (raw, options) => evaluator.render(raw, options),
    evaluate: (raw) => templar.evaluate(expressionOf(item, raw, undefined), context, { markErrors: true }),
    firstFalse: async (raw) => {
      const unmet = await evaluator.firstFalse(await conditionsOf(item, raw));
      return unmet instanceof Expression ? unmet.text : unmet;
    },
    route: () => routeOf(item),
    asyncDirectory: () => asyncDirectoryOf(item),
    showResult: () => {
      requests.isShown = true;
    },
    notice: (text) => runtime.emit({ type: 'notice', task: job.info, host: job.host.name, text }),
    ask: (question, { echo }) => project.options.prompts.ask(question, { kind: 'pause', echo }),

    apply: (effect) => {
      if (effect.kind === 'add-host' && !job.runtime.isSplit && project.sliceHosts?.isInOtherSlice(effect.name)) {
        const message = `${effect.name} is in another slice, which would not learn what add_host gives it.`;
        throw new TsibleError('slice-unsafe', message, { hint: 'Run it without --slice.' });
      }
      requests.effects.push(effect);
    },
  };
}

/** Unlike a file, a folder is not sought along the search path (`variables/include-vars-folders`). */
function variablesFolders({ job: { leaf, runtime } }: Item, name: string): string[] {
  const { role, files } = leaf.context;
  const file = files.at(-1);
  if (role === undefined) return [resolve(file === undefined ? runtime.play.directory : dirname(file), name)];
  if (name.split('/')[0] !== 'vars') return [resolve(role.path, 'vars', name)];
  return [resolve(role.path, name), resolve(runtime.project.options.cwd, name)];
}

async function routeOf(item: Item): Promise<Route> {
  const { runtime } = item.job;
  const { play } = runtime;
  const connection = { kind: 'local', directory: play.directory } as const;
  return {
    own: await targetOf({ ...item, delegate: undefined }),
    delegate: item.delegate && (await targetOf(item)),
    local: (signal) =>
      runtime.connections.host({ connection, become: undefined }, { environment: {}, signal, onRoundTrip() {} }),
  };
}

export async function asyncDirectoryOf({ evaluator, job }: Item): Promise<string> {
  return (await evaluator.variable(['ansible_async_dir'], convert.str)) ?? job.runtime.project.settings.asyncDirectory;
}

/** A template that renders to a list is treated as that list of conditions. */
async function conditionsOf(item: Item, raw: Raw): Promise<Condition[]> {
  const isLone = raw instanceof Template && /^\{\{((?!\}\}).)*\}\}$/s.test(raw.text);
  const rendered: Value = isLone ? await item.evaluator.render(raw) : null;
  const list: readonly Raw[] = Array.isArray(rendered) ? rendered : Array.isArray(raw) ? raw : [raw];
  return list.map((entry, index) =>
    typeof entry === 'boolean' ? entry : expressionOf(item, entry, positionOf(list, index)),
  );
}

/**
 * An argument may have come from a host through a template, so a plain string is evaluated only if it is written in the
 * project's files.
 */
function expressionOf({ job }: Item, raw: Raw, position: Position | undefined): Expression {
  if (raw instanceof Template) return new Expression(raw.text, raw.position);
  if (raw instanceof Dict || (typeof raw === 'string' && !job.runtime.project.loader.isProjectText(raw))) {
    const hint =
      raw instanceof Dict
        ? "Put quotes around a condition that contains ': '."
        : 'Text from a host or a lookup is never evaluated.';
    throw new TsibleError('expression-untrusted', 'An expression must be text that is written in the project.', {
      position,
      hint,
    });
  }
  return new Expression(writtenText(raw), position ?? job.leaf.position);
}

/** Reads only the start, since the file may be huge. */
function startsAsVault(path: string): boolean {
  try {
    const [descriptor, start] = [openSync(path, 'r'), Buffer.alloc(32)];
    try {
      return isVault(start.subarray(0, readSync(descriptor, start)));
    } finally {
      closeSync(descriptor);
    }
  } catch (cause) {
    throw new TsibleError('file-unreadable', `Could not read '${path}': ${reasonOf(cause)}.`, { cause });
  }
}
