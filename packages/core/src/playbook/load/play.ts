import { didYouMean, ParseError } from '../../errors/index.js';
import { positionOf, positionOfKey } from '../../files/index.js';
import { asWritten, Dict, parseBoolean, type Raw, toText, writtenText } from '../../values/index.js';
import type { Context, Leaf, Play, PlayHead, Step } from '../model.js';
import { validation } from '../roles/argument-spec.js';
import { type PreparedRole, prepareRole, roleSteps } from '../roles/load.js';
import { requestFromEntry } from '../roles/request.js';
import { leavesOf } from '../steps.js';
import { extendContext } from './context.js';
import type { LoadEnvironment, Loading } from './environment.js';
import { checkKeywords, invalid, kindOf, listAt, mappingAt, strictListAt, varsAt } from './fields.js';
import { checkOrRecover, partsOrNone } from './recover.js';
import { loadSteps, loadTaskFile } from './tasks.js';

/** A play's directory, and what it inherits from the enclosing `import_playbook` entries. */
export interface PlayPlace {
  readonly directory: string;
  readonly context: Context;
  readonly importVars: readonly Dict<Raw>[];
}

const PROMPT_KEYS = ['name', 'prompt', 'default', 'private', 'confirm', 'encrypt', 'salt_size', 'salt', 'unsafe'];

export async function loadPlay(data: Dict<Raw>, place: PlayPlace, env: LoadEnvironment): Promise<Play> {
  checkOrRecover(env, () => checkKeywords(data, 'play'));
  checkHosts(data);
  const head: PlayHead = {
    keywords: data,
    directory: place.directory,
    vars: [varsAt(data, env.deprecated), ...place.importVars],
    varsFiles: listAt(data, 'vars_files'),
    roles: [],
    handlers: [],
  };
  const loading = { env, play: head };
  const inheritable = data.has('user') ? new Dict<Raw>([['remote_user', data.get('user') ?? null], ...data]) : data;
  const context = await extendContext(place.context, inheritable, loading, 'none');
  const section = (key: string): Promise<Step[]> =>
    loadSteps(strictListAt(data, key), { ...context, isHandler: key === 'handlers' }, loading);

  const importedHandlers: Leaf[][] = [];
  const roles = await loadRoles(strictListAt(data, 'roles'), context, { ...loading, importedHandlers });
  // This order decides which of two handlers, or of two imported roles' variables, wins (`roles/order-of-imports`).
  head.handlers.push([...leavesOf(await section('handlers'))], ...importedHandlers);
  const [before, after, tasks] = [await section('pre_tasks'), await section('post_tasks'), await section('tasks')];
  const sections = [[...playValidation(data, context, env), ...before], [...roles, ...tasks], after];
  return { ...head, position: positionOf(data), context, prompts: promptsAt(data), sections };
}

/** Every role's variables are in place before any role's tasks are read, since their imports may use them. */
async function loadRoles(entries: readonly Raw[], context: Context, loading: Loading): Promise<Step[]> {
  const prepared: PreparedRole[] = [];
  for (const index of entries.keys()) {
    const preparing = requestFromEntry(entries, index, context, loading).then(async (request) => [
      await prepareRole(request, loading),
    ]);
    for (const entry of await partsOrNone(preparing, loading.env, loading.play)) {
      prepared.push(entry);
      loading.play.roles.push(entry.role);
    }
  }
  const steps: Step[] = [];
  for (const role of prepared)
    steps.push(...(await partsOrNone(roleSteps(role, loading, loadTaskFile), loading.env, loading.play)));
  return steps;
}

function checkHosts(data: Dict<Raw>): void {
  if (!data.has('hosts'))
    throw invalid(
      data,
      undefined,
      "A play must have 'hosts'.",
      'A playbook is a list of plays; a list of tasks goes under a play.',
    );
  const patterns = listAt(data, 'hosts');
  if (
    patterns.length === 0 ||
    patterns.some((pattern) => pattern === null || pattern === '' || pattern instanceof Dict)
  ) {
    throw invalid(data, 'hosts', "'hosts' must be a pattern or a list of them, and none may be empty.");
  }
}

function promptsAt(data: Dict<Raw>): Dict<Raw>[] {
  return listAt(data, 'vars_prompt').map((prompt) => {
    if (!(prompt instanceof Dict))
      throw invalid(data, 'vars_prompt', `Each prompt must be a mapping, not ${kindOf(prompt)}.`);
    if (!prompt.has('name')) throw invalid(prompt, undefined, "A prompt must have a 'name'.");
    const unknown = prompt
      .keys()
      .map(toText)
      .find((key) => !PROMPT_KEYS.includes(key));
    if (unknown === undefined) return prompt;
    throw new ParseError('keyword-unknown', `'${unknown}' is not a valid keyword for a prompt.`, {
      position: positionOfKey(prompt, unknown),
      hint: didYouMean(unknown, PROMPT_KEYS),
    });
  });
}

/** `validate_argspec` checks the play's variables against a spec in `PLAYBOOK.meta.yml`. */
function playValidation(data: Dict<Raw>, context: Context, env: LoadEnvironment): Step[] {
  const wanted = asWritten(data.get('validate_argspec') ?? false);
  if (parseBoolean(wanted) === false) return [];
  const name = parseBoolean(wanted) ? writtenText(data.get('name') ?? '') : toText(wanted);
  const file = (context.files.at(-1) ?? '').replace(/(\.ya?ml)?$/, '.meta$1');
  const specs = mappingAt(env.loader.loadVariables(file), 'argument_specs');
  if (!specs.has(name))
    throw invalid(
      data,
      'validate_argspec',
      `'${file}' has no argument spec named '${name}'.`,
      didYouMean(name, specs.keys().map(toText)),
    );
  const where = { type: 'play', name, argument_spec_name: name, path: file };
  return [validation(`Validating arguments against arg spec ${name}`, mappingAt(specs, name), where, context)];
}
