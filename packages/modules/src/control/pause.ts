import { setTimeout as sleep } from 'node:timers/promises';
import { type Controller, defineAction, Float, localTime, param, toText } from '@tsible/core/module';

export const pause = defineAction({
  name: 'ansible.builtin.pause',
  checkMode: true,
  controllerOnly: true,
  firstHostOnly: true,
  waits: true,
  params: {
    seconds: param.float(),
    minutes: param.float(),
    prompt: param.str(),
    echo: param.bool({ default: true }),
  },
  mutuallyExclusive: [['minutes', 'seconds']],
  async run({ params: { seconds, minutes, prompt, echo }, controller, signal, warn }) {
    const start = new Date();
    const length = seconds ?? (minutes === undefined ? undefined : Math.trunc(minutes) * 60);
    const answer = length === undefined ? await ask(controller, prompt, echo) : await wait(controller, length, signal);
    if (answer === undefined) warn('Not waiting for response to prompt as stdin is not interactive');
    const stop = new Date();
    const elapsed = (stop.getTime() - start.getTime()) / 1000;
    const [amount, unit] = seconds === undefined ? [elapsed / 60, 'minutes'] : [elapsed, 'seconds'];
    const stdout = `Paused for ${toText(new Float(Number(amount.toFixed(2))))} ${unit}`;
    return {
      rc: 0,
      stdout,
      stderr: '',
      start: localTime(start.getTime()),
      stop: localTime(stop.getTime()),
      delta: Math.trunc(elapsed),
      echo,
      user_input: answer ?? '',
    };
  },
});

function ask(controller: Controller, prompt: string | undefined, echo: boolean): Promise<string | undefined> {
  return controller.ask(
    `${prompt ?? 'Press enter to continue, Ctrl+C to interrupt'}${echo ? '' : ' (output is hidden)'}:\n`,
    { echo },
  );
}

async function wait(controller: Controller, length: number, signal: AbortSignal): Promise<string> {
  const seconds = Math.max(1, Math.trunc(length));
  controller.notice(`Pausing for ${seconds} seconds`);
  await sleep(seconds * 1000, undefined, { signal });
  return '';
}
