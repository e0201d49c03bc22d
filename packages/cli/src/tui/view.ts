import type { Plan, RunEvent } from '@tsible/library';
import type { Reader } from '../prompts/prompts.js';
import { type Controls, endsReview, paste, press, REVIEW, START } from './controls.js';
import { rowDrawer } from './draw.js';
import { FrameScheduler } from './frame-scheduler.js';
import { layOut } from './layout/frame.js';
import type { Canvas } from './layout/texts.js';
import { currentCanvas, FullScreen } from './screen.js';
import { reduce } from './state/reduce.js';
import { type Review, reviewOfPlan, reviewOfRun } from './state/review.js';
import { emptyRun } from './state/run.js';
import { summaryOf, warningsOf } from './summary.js';

export interface ViewOptions {
  readonly hasColor: boolean;
  readonly isPlan: boolean;
  /** Called for each Ctrl-C, which arrives as a key in raw mode and raises no signal. */
  interrupt(): void;
}

/**
 * The live view of a run. It takes over the terminal only at the first play or question, since a vault password script
 * may need it before that.
 */
export class View {
  readonly #run = emptyRun(Date.now());
  readonly #frames = new FrameScheduler(() => this.#draw());
  readonly #linesOf: ReturnType<typeof rowDrawer>;
  #screen: FullScreen | undefined;
  #controls: Controls = START;
  #answer: ((answer: string) => void) | undefined;
  #review: { readonly content: Review; leave(): void } | undefined;
  /** The clocks stop when the review begins. */
  #endedAt: number | undefined;

  constructor(private readonly options: ViewOptions) {
    this.#linesOf = rowDrawer(options.hasColor);
    this.#run.isPlan = options.isPlan;
  }

  readonly onEvent = (event: RunEvent): void => {
    reduce(this.#run, event);
    if (event.type === 'play-start') this.#open();
    this.#frames.soon();
  };

  /** One question at a time. */
  readonly read: Reader = (text, { isSecret, signal }) =>
    new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const end = (): void => {
        signal.removeEventListener('abort', withdraw);
        this.#set({ ...this.#controls, question: undefined });
      };
      const withdraw = (): void => {
        end();
        reject(signal.reason);
      };
      this.#open();
      signal.addEventListener('abort', withdraw);
      this.#answer = (answer) => {
        end();
        resolve(answer);
      };
      this.#set({ ...this.#controls, question: { text, isSecret, answer: '' } });
    });

  /** Shows a plan, or else the run's failures and diffs, until the operator leaves or `signal` aborts. */
  review(plan: Plan | undefined, signal: AbortSignal): Promise<void> {
    if (this.#screen === undefined || signal.aborted) return Promise.resolve();
    const { cwd, now } = currentCanvas();
    const content = plan === undefined ? reviewOfRun(this.#run, cwd) : reviewOfPlan(plan, cwd);
    return new Promise((resolve) => {
      const leave = (): void => {
        signal.removeEventListener('abort', leave);
        resolve();
      };
      signal.addEventListener('abort', leave);
      this.#review = { content, leave };
      this.#endedAt = now;
      this.#set(REVIEW);
    });
  }

  /** Restores the terminal, and prints the warnings. After a run, it also prints the failures and the recap. */
  close(): void {
    this.#frames.stop();
    this.#screen?.close();
    const { isPlan, hasColor } = this.options;
    if (isPlan) process.stderr.write(warningsOf(this.#run, this.#canvas(), hasColor));
    else process.stdout.write(summaryOf(this.#run, this.#canvas(), hasColor));
  }

  #open(): void {
    this.#screen ??= new FullScreen({
      key: (name) => this.#onKey(name),
      paste: (text) => this.#set(paste(this.#controls, text)),
      lost: () => this.#frames.atOnce(),
    });
  }

  #onKey(name: string): void {
    const { question } = this.#controls;
    if (this.#review !== undefined && endsReview(this.#controls, name)) this.#review.leave();
    else if (name === 'ctrl-c') this.options.interrupt();
    else if (name === 'enter' && question !== undefined) this.#answer?.(question.answer);
    else this.#set(press(this.#controls, name, this.#frame().viewport));
  }

  #set(controls: Controls): void {
    this.#controls = controls;
    this.#frames.atOnce();
  }

  #canvas(): Canvas {
    const canvas = currentCanvas();
    return { ...canvas, now: this.#endedAt ?? canvas.now };
  }

  #frame(): ReturnType<typeof layOut> {
    return layOut(this.#run, this.#controls, this.#canvas(), this.#review?.content);
  }

  #draw(): void {
    this.#screen?.show(this.#linesOf(this.#frame().rows));
  }
}
