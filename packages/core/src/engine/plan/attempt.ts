// Runs a task's module in the way that a plan allows.
import { type ConnectionSettings, PlannedHost, type PlannedStates, TaskFindings } from '../../host/index.js';
import { convert, type Signature } from '../../module/index.js';
import type { Task } from '../../playbook/index.js';
import { Dict, NO_BASIS, type Value } from '../../values/index.js';
import { attemptCall, retriesOf, withTimeout } from '../task/attempt.js';
import { type Call, prepareCall } from '../task/call.js';
import { invoke } from '../task/invoke.js';
import type { Item, ModuleAccess } from '../task/job.js';
import { outcomeOf, type TaskOutcome } from '../task/outcome.js';
import type { Trial } from './trial.js';

export async function attemptPlanned(trial: Trial, given: Item, task: Task): Promise<TaskOutcome> {
  const { reader, machines } = trial;
  const { evaluator, job } = given;
  job.attempts = 1;
  const checkMode = await evaluator.keyword('check_mode', convert.bool);
  trial.hasCheckModeTrue = checkMode === true;
  trial.isHidden = given.noLog || (await evaluator.keyword('diff', convert.bool)) === false;
  // Items that are read ahead share a connection, which a user who exists only in the plan cannot have.
  const early = machines.hasNewUsers ? undefined : await given.readAhead?.();
  if (early !== undefined) {
    trial.mode = 'planned';
    return early;
  }
  reader.isMarkedToRun = checkMode === false && !trial.reach.doubt && !machines.hasCheckModeBranch;
  const item = withLoginLookups(given);
  const call = await prepareCall(item, task);
  const { module, target } = call;
  trial.call = call;
  trial.isAsync = ((await evaluator.keyword('async', convert.int)) ?? 0) > 0;
  if (module.controllerOnly && module.waits) return outcomeOf(Dict.from({ changed: false }));
  if (!module.controllerOnly) trial.machine = machines.of(target.connection);
  if (!reader.mayRunCommands || reader.firstUnknown !== undefined || !needsRealRun(module)) {
    const planned = module.plans ? asRootForNewUser(trial, call) : withoutCaches(call);
    return withTimeout(planned, (signal) => invoke(planned, signal));
  }
  Object.assign(trial, { mode: 'real', mayDependOnPlan: trial.machine?.lastTask !== undefined });
  // A retry could wait in vain for something that is only planned.
  const retries = trial.machine?.isAsOnHost ? await retriesOf(item, task) : 0;
  return attemptCall(call, retries).finally(() => trial.machine?.files.forgetHost());
}

/** A module that a plan can follow is never run for real, since nothing would be learnt from it. */
function needsRealRun({ controllerOnly, plans, runsCommand, checkMode, writesObjects }: Signature): boolean {
  return !controllerOnly && (!plans || runsCommand === true || (!checkMode && !writesObjects));
}

/** A lookup that fetches a password for the login must run, or nothing could be read. */
function withLoginLookups(item: Item): Item {
  const allowing = (evaluator: Item['evaluator']): Item['evaluator'] => {
    const { plan } = evaluator.context;
    const onUnknown = plan?.onUnknown.bind(plan) ?? (() => {});
    return evaluator.in({
      ...evaluator.context,
      plan: { mayRunCommands: true, onUnknown, onAssumed() {}, onControllerPath() {}, onServerRead() {} },
    });
  };
  const delegate = item.delegate && { ...item.delegate, evaluator: allowing(item.delegate.evaluator) };
  return { ...item, delegate, connectionEvaluator: allowing(item.connectionEvaluator) };
}

function newUserOf({ call, machine }: Trial): (PlannedStates['user'] & { name: string }) | undefined {
  const name = call?.target.become?.user ?? '';
  const { before, after } = machine?.subjects.of('user').get(name) ?? {};
  return before === null && after ? { ...after, name } : undefined;
}

/** The real host has no such user yet, so it is read as root. */
function asRootForNewUser(trial: Trial, call: Call): Call {
  const { target, environment } = call;
  if (target.become === undefined || newUserOf(trial) === undefined) return call;
  return redirected(call, { ...target, become: { ...target.become, user: 'root' } }, environment);
}

/** Python and git, which other modules run too, write their caches even when they only read. */
function withoutCaches(call: Call): Call {
  const environment = { ...call.environment, PYTHONDONTWRITEBYTECODE: '1', GIT_OPTIONAL_LOCKS: '0' };
  return redirected(call, call.target, environment);
}

function redirected(call: Call, target: Call['target'], environment: Call['environment']): Call {
  const { job } = call.item;
  const onRoundTrip = (): void => void job.roundTrips++;
  const hostFor: Call['hostFor'] = (signal, listeners) =>
    job.runtime.connections.host(target, { environment, signal, onRoundTrip, ...listeners });
  return { ...call, hostFor };
}

/** Decides where one of the item's modules runs. Only a task that `attemptPlanned` has chosen gets the real host. */
export function accessFor(
  trial: Trial,
  given: ModuleAccess & { readonly item: Item; readonly connection: ConnectionSettings },
  module: Signature,
): ModuleAccess {
  const { item, host, checkMode, connection } = given;
  const isReadAhead = trial.call?.item !== item;
  if (trial.mode === 'real' && !isReadAhead) return given;
  if (!isReadAhead) trial.module = module;
  if (module.controllerOnly) return { host, checkMode: true, diffMode: false };
  const machine = trial.machines.of(connection);
  const beforeFinding = isReadAhead ? item.evaluator.context.beforeEffect : undefined;
  if (!module.plans || 'isBridged' in module) {
    beforeFinding?.();
    Object.assign(trial, { mode: 'checked', mayDependOnPlan: machine.lastTask !== undefined });
    // For a diff, such a module may fetch or build.
    return { host, checkMode: true, diffMode: !trial.isHidden && !module.mayCreateFiles };
  }
  const name = item.delegate?.name ?? item.job.host.name;
  const secretWords = item.noLog
    ? wordsOf(item.loopVars.get(item.loopVars.get('ansible_loop_var') ?? null))
    : undefined;
  const identity = {
    task: trial.task,
    host: name,
    isHidden: item.noLog || (trial.isHidden ?? false),
    secretWords,
    beforeFinding,
  };
  const findings = (isReadAhead ? undefined : trial.findings) ?? new TaskFindings(machine, identity);
  if (isReadAhead) trial.reader.onAssumed({ ...NO_BASIS, assumes: machine.unseen.assumedTasks, readsHost: true });
  else Object.assign(trial, { mode: 'planned', findings });
  const options = { isManaging: !module.neverChanges, user: isReadAhead ? undefined : newUserOf(trial) };
  return { host: new PlannedHost(host, findings, options), checkMode, diffMode: false };
}

/** Each text in a value, the longest first. */
function wordsOf(value: Value | undefined): string[] {
  const parts = value instanceof Dict ? value.values() : Array.isArray(value) ? value : undefined;
  const words = parts?.flatMap(wordsOf) ?? (typeof value === 'string' && value.length > 2 ? [value] : []);
  return words.sort((one, other) => other.length - one.length);
}
