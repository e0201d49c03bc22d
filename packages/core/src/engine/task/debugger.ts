// The task debugger: a prompt at which the operator looks at variables, changes arguments and runs a task again.
import pLimit, { type LimitFunction } from 'p-limit';
import { TsibleError } from '../../errors/index.js';
import { censorResult } from '../../events/index.js';
import { convert } from '../../module/index.js';
import { titleOf } from '../../playbook/index.js';
import { Dict, OMIT, type Raw, repr, ScopeView, Template, toText, type Value } from '../../values/index.js';
import type { Project } from '../project/project.js';
import type { Item } from './job.js';
import { failure, statusOf, type TaskOutcome } from './outcome.js';

const TRIGGERS: Readonly<Record<string, readonly string[]>> = {
  always: ['ok', 'changed', 'skipped', 'failed', 'unreachable'],
  never: [],
  on_failed: ['failed'],
  on_skipped: ['skipped'],
  on_unreachable: ['unreachable'],
};

const HELP = `p EXPRESSION                  print task, task.args, task_vars['name'], host, result or any variable
task.args['name'] = VALUE     set an argument
del task.args['name']         remove an argument
task_vars['name'] = VALUE     set a variable, for this task alone
r, redo                       run the task again
c, continue                   keep this result, and go on
q, quit                       end the run`;
const ASSIGNMENT = /^(task\.args|task_vars)\[(['"])(.+?)\2]\s*=(?!=)\s*(.+)$/;
const DELETION = /^del\s*\(?\s*task\.args\[(['"])(.+?)\1]\s*\)?$/;

/** One host is debugged at a time. */
const sessions = new WeakMap<Project, LimitFunction>();

/** Whether any outcome of the task could open the debugger. */
export function mayDebug({ job: { leaf, runtime } }: Item): boolean {
  return leaf.context.keywords.debugger !== undefined || runtime.debugsFailures;
}

/** Runs the item, and again each time that the operator asks. */
export async function withDebugger(item: Item, run: (item: Item) => Promise<TaskOutcome>): Promise<TaskOutcome> {
  const argumentEdits = new Dict();
  for (;;) {
    const outcome = await run({ ...item, argumentEdits, readAhead: undefined }).catch((error: unknown) => {
      item.job.runtime.signal.throwIfAborted();
      return failure(error, item.job.leaf.position);
    });
    if (!(await wantsRedo(item, outcome, argumentEdits))) return outcome;
  }
}

/** Opens the prompt if the outcome calls for it. An argument that is removed is set to `omit` in `argumentEdits`. */
export async function wantsRedo(item: Item, outcome: TaskOutcome, argumentEdits = new Dict()): Promise<boolean> {
  if (!(await isTriggered(item, outcome))) return false;
  const { project } = item.job.runtime;
  const session = sessions.get(project) ?? pLimit(1);
  sessions.set(project, session);
  return session(prompt, item, outcome, argumentEdits);
}

async function isTriggered({ job: { runtime }, evaluator }: Item, outcome: TaskOutcome): Promise<boolean> {
  const choice = await evaluator.keyword('debugger', toText);
  const status = statusOf(outcome);
  const triggers = choice === undefined ? (runtime.debugsFailures ? ['failed', 'unreachable'] : []) : TRIGGERS[choice];
  if (!triggers?.includes(status)) return false;
  if (status !== 'failed' || choice === 'always' || !runtime.project.settings.taskDebuggerIgnoresErrors) return true;
  return !(await evaluator.keyword('ignore_errors', convert.bool));
}

async function prompt(item: Item, outcome: TaskOutcome, argumentEdits: Dict): Promise<boolean> {
  const { job } = item;
  const { runtime, host, info } = job;
  const say = (text: string): void => runtime.emit({ type: 'notice', task: info, host: host.name, text });
  const message = item.noLog || outcome.noLog ? undefined : outcome.result.get('msg');
  if (runtime.isHalted) return false;
  say(`${statusOf(outcome)}: [${host.name}]${message ? `: ${toText(message)}` : ''}`);
  for (;;) {
    const question = `[${host.name}] TASK: ${runtime.project.options.secrets.mask(info.title)} (debug)> `;
    const answer = await runtime.project.options.prompts.ask(question, { kind: 'debugger', echo: true });
    const command = answer?.trim() ?? '';
    if (['r', 'redo'].includes(command)) return true;
    if (['q', 'quit'].includes(command)) runtime.stop();
    if (['', 'c', 'continue', 'q', 'quit'].includes(command)) return false;
    try {
      const printed = await carryOut(command, item, outcome, argumentEdits);
      if (printed !== undefined) say(printed);
    } catch (error) {
      if (!(error instanceof TsibleError)) throw error;
      say(`***${error.message}`);
    }
  }
}

/** Returns the text to print, if any. */
async function carryOut(command: string, item: Item, outcome: TaskOutcome, edits: Dict): Promise<string | undefined> {
  const evaluate = (expression: string): Promise<Value> =>
    item.evaluator
      .over(debuggerVariables(item, outcome, edits))
      .render(new Template(`{{ ${expression.replace(/\bresult\._result\b/g, 'result')} }}`, undefined));
  const [, owner, , name, expression] = ASSIGNMENT.exec(command) ?? [];
  const removed = DELETION.exec(command)?.[2];
  const printed = /^(?:p|pprint)\s+(.+)/.exec(command)?.[1];
  if (printed === 'task') return `TASK: ${titleOf(item.job.leaf, item.job.info.name)}`;
  if (printed !== undefined) return repr(await evaluate(printed));
  if (name !== undefined && expression !== undefined)
    (owner === 'task_vars' ? item.uncommittedVars : edits).set(name, await evaluate(expression));
  else if (removed !== undefined) edits.set(removed, OMIT);
  // Ansible needs update_task after a variable has changed. Here every redo renders the task again.
  else if (!['u', 'update_task'].includes(command)) return HELP;
  return undefined;
}

function debuggerVariables({ job, evaluator, noLog }: Item, outcome: TaskOutcome, edits: Dict): Dict<Raw> {
  const isHidden = noLog || outcome.noLog;
  const written = job.leaf.args.flatMap((layer) => (layer instanceof Dict ? [...layer] : []));
  const args = [...new Dict<Raw>([...(outcome.args ?? written), ...edits])].filter(([, value]) => value !== OMIT);
  const task = Dict.of<Raw>(
    ['name', job.info.name],
    ['action', job.info.action],
    ['args', new Dict(isHidden ? [] : args)],
  );
  return Dict.of<Raw>(
    ['task', task],
    ['task_vars', new ScopeView(evaluator.scope)],
    ['host', job.host.name],
    ['result', isHidden ? censorResult(outcome.result) : outcome.result],
  );
}
