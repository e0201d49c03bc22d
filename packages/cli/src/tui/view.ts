import type { RunEvent } from '@tsible/library';
import type { Reader } from '../prompts/prompts.js';
import { type Controls, paste, press, START } from './controls.js';
import { rowDrawer } from './draw.js';
import { FrameScheduler } from './frame-scheduler.js';
import { layOut } from './layout/frame.js';
import { currentCanvas, FullScreen } from './screen.js';
import { reduce } from './state/reduce.js';
import { emptyRun } from './state/run.js';
import { summaryOf } from './summary.js';

export interface ViewOptions {
  readonly hasColor: boolean;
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

  constructor(private readonly options: ViewOptions) {
    this.#linesOf = rowDrawer(options.hasColor);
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

  /** Restores the terminal, and prints the warnings, the failures and the recap. */
  close(): void {
    this.#frames.stop();
    this.#screen?.close();
    process.stdout.write(summaryOf(this.#run, currentCanvas(), this.options.hasColor));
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
    if (name === 'ctrl-c') this.options.interrupt();
    else if (name === 'enter' && question !== undefined) this.#answer?.(question.answer);
    else this.#set(press(this.#controls, name, layOut(this.#run, this.#controls, currentCanvas()).viewport));
  }

  #set(controls: Controls): void {
    this.#controls = controls;
    this.#frames.atOnce();
  }

  #draw(): void {
    this.#screen?.show(this.#linesOf(layOut(this.#run, this.#controls, currentCanvas()).rows));
  }
}
