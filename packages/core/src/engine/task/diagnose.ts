import { diagnose, hasKnownSigns } from '../../diagnosis/index.js';
import { TsibleError } from '../../errors/index.js';
import type { Target } from '../../host/index.js';
import { Dict, toText } from '../../values/index.js';
import { withDeadline } from './deadline.js';
import type { Item } from './job.js';
import { faultIn, statusOf, type TaskOutcome } from './outcome.js';
import { targetOf } from './target.js';

const SECONDS = 15;
const TAIL = 4000;
const TEXTS = ['stdout', 'stderr', 'module_stderr', 'response', 'msg'];

/** Adds a diagnosis to a failure that will stop its host, by running checks there. The result is not changed. */
export async function withDiagnosis(item: Item, outcome: TaskOutcome): Promise<TaskOutcome> {
  const { job } = item;
  const { runtime } = job;
  const isFinal = statusOf(outcome) === 'failed' && !outcome.isIgnored && !runtime.wouldRescue(job.host);
  if (!isFinal || outcome.noLog || job.isDiagnosed || runtime.isHalted || job.module?.controllerOnly) return outcome;
  const fault = faultIn(outcome, job.leaf.position);
  const text = [...TEXTS.map((name) => toText(outcome.result.get(name) ?? '').slice(-TAIL)), fault.message].join('\n');
  if (job.attempts === 0 || !hasKnownSigns(text)) return outcome;
  job.isDiagnosed = true;
  const target = await targetOf(item);
  const found = await withDeadline(
    SECONDS,
    runtime.stopSignal,
    new TsibleError('timeout', 'The host took too long.'),
    (signal) => {
      const hostOf = (reached: Target) =>
        runtime.connections.host(reached, { environment: {}, signal, onRoundTrip: () => {} });
      return diagnose({
        module: job.module,
        args: outcome.args ?? new Dict(),
        result: outcome.result,
        text,
        host: hostOf(target),
        login: hostOf({ ...target, become: undefined }),
        becomeUser: target.become?.user,
      });
    },
  );
  return found === undefined ? outcome : { ...outcome, fault: { ...fault, ...found } };
}
