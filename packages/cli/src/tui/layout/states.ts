import { spinner } from '../../terminal/text.js';
import type { State, Step } from '../state/run.js';
import type { Row, Tone } from './row.js';

/** In order of urgency. Each state has its own symbol and word, so that none depends on colour. */
export const LOOKS: Readonly<Record<State, { readonly mark: string; readonly tone: Tone }>> = {
  failed: { mark: '✗', tone: 'red' },
  unreachable: { mark: '⊘', tone: 'red' },
  running: { mark: '▸', tone: 'cyan' },
  retrying: { mark: '↻', tone: 'magenta' },
  transferring: { mark: '⇅', tone: 'cyan' },
  ignored: { mark: '!', tone: 'magenta' },
  rescued: { mark: '↩', tone: 'magenta' },
  changed: { mark: '●', tone: 'yellow' },
  unknown: { mark: '?', tone: 'cyan' },
  ok: { mark: '✓', tone: 'green' },
  skipped: { mark: '–', tone: 'dim' },
  waiting: { mark: '○', tone: 'dim' },
};

export const STATES = Object.keys(LOOKS) as readonly State[];

/** No event marks the start of the next attempt, so it is inferred from the clock. */
export function stateAt(step: Step | undefined, now: number): State {
  if (step === undefined) return 'waiting';
  return step.state === 'retrying' && (step.retry?.at ?? 0) <= now ? 'running' : step.state;
}

export function markOf(state: State, now: number): string {
  return state === 'running' ? spinner(now) : LOOKS[state].mark;
}

/** A group of cells such as "✓ 3 ok" for each state that occurs. */
export function tally(counts: Readonly<Record<State, number>>, hasWords: boolean): Row[] {
  return STATES.filter((state) => counts[state] > 0).map((state) => [
    { text: `${LOOKS[state].mark} ${counts[state]}${hasWords ? ` ${state}` : ''}  `, tone: LOOKS[state].tone },
  ]);
}

export function timeOf({ durationMs, startedAt, state }: Step, now: number): number | undefined {
  return durationMs ?? (startedAt === undefined || state === 'ok' ? undefined : now - startedAt);
}
