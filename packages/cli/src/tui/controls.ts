import type { Key } from 'node:readline';
import { previewed, type Viewport } from './layout/frame.js';
import type { ListItem } from './layout/lists.js';
import type { ReviewItem } from './state/review.js';

const TABS: readonly Page[] = [{ kind: 'hosts' }, { kind: 'tasks' }, { kind: 'warnings' }, { kind: 'review' }];

/** A host's page follows the host from task to task. A step's page stays on that step. */
export type Page =
  | ListItem
  | ReviewItem
  | { readonly kind: 'review' }
  | { readonly kind: 'hosts' }
  | { readonly kind: 'tasks' }
  | { readonly kind: 'warnings' }
  | { readonly kind: 'help' };

export interface Place {
  readonly page: Page;
  readonly filter: string;
  /** If unset, the most urgent host or the latest task is selected. */
  readonly selected?: ListItem | ReviewItem | undefined;
  /** The first visible row. If unset, the page scrolls to follow new text. */
  readonly top?: number | undefined;
}

export interface Question {
  readonly text: string;
  readonly isSecret: boolean;
  readonly answer: string;
}

/** The view's state that the keyboard controls. */
export interface Controls {
  readonly place: Place;
  /** The history that Esc goes back through. */
  readonly history: readonly Place[];
  readonly isFiltering: boolean;
  readonly question?: Question | undefined;
  /** The run has ended, and the view has stayed open. Only then is there a tab for the review. */
  readonly isReviewing?: boolean | undefined;
}

export const START: Controls = { place: { page: { kind: 'hosts' }, filter: '' }, history: [], isFiltering: false };

export const REVIEW: Controls = { ...START, place: { page: { kind: 'review' }, filter: '' }, isReviewing: true };

/** Whether the key closes a review. `q` does so only when there is nothing to clear or go back to. */
export function endsReview({ place, history, isFiltering }: Controls, key: string): boolean {
  return key === 'ctrl-c' || (key === 'q' && !isFiltering && place.filter === '' && history.length === 0);
}

/** One name for a key: its character if it has one, or else as in `ctrl-c` and `pageup`. */
export function nameOfKey({ name = '', sequence = '', ctrl, shift }: Key): string {
  if (/^\P{Cc}$/u.test(sequence)) return sequence;
  return `${ctrl ? 'ctrl-' : shift ? 'shift-' : ''}${name === 'return' ? 'enter' : name}`;
}

export function press(controls: Controls, key: string, viewport: Viewport): Controls {
  const { place, history, question } = controls;
  const at = (change: Partial<Place>): Controls => ({ ...controls, place: { ...place, ...change } });
  const open = (page: Page, top?: number): Controls => ({
    ...controls,
    place: { page, filter: '', top },
    history: [...history, place],
  });
  if (question !== undefined) return { ...controls, question: { ...question, answer: edited(question.answer, key) } };
  if (controls.isFiltering) {
    if (key === 'enter') return { ...controls, isFiltering: false };
    return key === 'escape' ? { ...at({ filter: '' }), isFiltering: false } : at({ filter: edited(place.filter, key) });
  }
  const distance = distanceOf(key, viewport);
  if (distance !== undefined) return at(moved(place, distance, viewport));
  switch (key) {
    case 'enter': {
      const entry = viewport.entries[viewport.index];
      return entry === undefined ? controls : open(entry, entry.kind === 'finding' ? 0 : undefined);
    }
    case '/':
      return { ...controls, isFiltering: true };
    case '?':
      return place.page.kind === 'help' ? back(controls) : open({ kind: 'help' }, 0);
    case 'escape':
    case 'q':
      return back(controls);
    case 'left':
    case 'h':
      return at(neighbour(place, -1));
    case 'right':
    case 'l':
      return at(neighbour(place, 1));
    default:
      return switched(controls, key);
  }
}

/** Pasted text is never interpreted as keys. Outside an input field it is ignored. */
export function paste(controls: Controls, text: string): Controls {
  const { place, question } = controls;
  const lines = text.replace(/\r\n?/g, '\n').replace(/\n$/, '');
  if (question !== undefined) return { ...controls, question: { ...question, answer: question.answer + lines } };
  return controls.isFiltering ? { ...controls, place: { ...place, filter: place.filter + lines.trim() } } : controls;
}

function edited(text: string, key: string): string {
  if (key === 'backspace') return [...text].slice(0, -1).join('');
  if (key === 'ctrl-u') return '';
  if (key === 'ctrl-w') return text.slice(0, text.trimEnd().lastIndexOf(' ') + 1);
  if (key === 'tab') return `${text}\t`;
  return [...key].length === 1 ? text + key : text;
}

function distanceOf(key: string, { height, length }: Viewport): number | undefined {
  const distances = {
    up: -1,
    k: -1,
    down: 1,
    j: 1,
    pageup: -height,
    pagedown: height,
    ' ': height,
    home: -length,
    g: -length,
    end: length,
    G: length,
  };
  return new Map(Object.entries(distances)).get(key);
}

function moved({ page }: Place, distance: number, { entries, index, top, height, length }: Viewport): Partial<Place> {
  if (entries.length > 0) return { top, selected: entries[Math.max(0, Math.min(index + distance, length - 1))] };
  if (top + distance >= length - height) return { top: undefined };
  // Scrolling pins the page to the current step, so that the host's next task does not replace the text being read.
  return { top: Math.max(0, top + distance), page: (page.kind === 'host' ? previewed(page) : undefined) ?? page };
}

/** Moving past a host's last step returns to following the host. */
function neighbour({ page }: Place, direction: 1 | -1): Partial<Place> {
  const step = page.kind === 'host' || page.kind === 'step' ? previewed(page) : undefined;
  if (step === undefined) return {};
  const steps = [...step.host.steps];
  return { page: steps[Math.max(0, steps.indexOf(step) + direction)] ?? step.host, top: undefined };
}

function back(controls: Controls): Controls {
  const { place, history } = controls;
  if (place.filter !== '') return { ...controls, place: { ...place, filter: '' } };
  return { ...controls, place: history.at(-1) ?? { page: place.page, filter: '' }, history: history.slice(0, -1) };
}

function switched(controls: Controls, key: string): Controls {
  const { kind } = (controls.history[0] ?? controls.place).page;
  const { isReviewing } = controls;
  const tabs = TABS.filter((tab) => isReviewing || tab.kind !== 'review');
  const open = tabs.findIndex((tab) => tab.kind === kind);
  const turn = key === 'tab' ? 1 : key === 'shift-tab' ? tabs.length - 1 : undefined;
  const tab = tabs[turn === undefined ? Number(key) - 1 : (open + turn) % tabs.length];
  return tab === undefined ? controls : { ...START, isReviewing, place: { page: tab, filter: '' } };
}
