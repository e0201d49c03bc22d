import {
  convert,
  Dict,
  defineAction,
  type JobExit,
  jobTimeoutMessage,
  ModuleError,
  type ModuleResult,
  param,
  readJob,
  removeJob,
  toText,
} from '@tsible/core/module';
import { exitOutcome, timings, withoutLineEnds } from './outcome.js';

export const asyncStatus = defineAction({
  name: 'ansible.builtin.async_status',
  checkMode: true,
  params: {
    jid: param.str({ required: true }),
    mode: param.choice(['status', 'cleanup'], { default: 'status' }),
  },
  async run({ params: { jid, mode }, host, controller, checkMode }) {
    const path = `${await host.expandPath(await controller.asyncDirectory())}/${jid}`;
    const job = { ansible_job_id: jid, started: true, stdout: '', stderr: '' };
    // The id comes from a registered result, and must not escape the job directory.
    const state = jid.includes('/') ? undefined : await readJob(host, path);
    if (state === undefined)
      throw new ModuleError('job-unknown', 'could not find job', {
        result: { ...job, results_file: path, finished: true },
      });
    if (mode === 'cleanup') {
      if (!checkMode) await removeJob(host, path);
      return { ...job, erased: path, started: false, finished: false };
    }
    const { record } = state;
    if (state.exit !== undefined)
      return { ...job, results_file: path, finished: true, ...commandResult(record, state.exit) };
    const kept = new Dict(
      [...record].filter(
        ([key]) => record.get('finished') !== false || !['cmd', 'limit', 'began'].includes(toText(key)),
      ),
    );
    return { ...job, finished: true, ...Object.fromEntries(Array.from(kept, ([key, value]) => [toText(key), value])) };
  },
});

function commandResult(record: Dict, exit: JobExit): ModuleResult {
  if (exit.timedOut) return { failed: true, msg: jobTimeoutMessage(convert.int(record.get('limit') ?? 0)) };
  const began = convert.int(record.get('began') ?? 0);
  const output = { stdout: withoutLineEnds(exit.stdout), stderr: withoutLineEnds(exit.stderr) };
  return {
    cmd: record.get('cmd'),
    msg: '',
    ...exitOutcome(exit),
    ...output,
    ...timings(began, began + exit.seconds * 1000),
  };
}
