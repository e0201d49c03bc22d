import { type Controls, paste, press, START } from './controls.js';
import { rowDrawer } from './draw.js';
import { layOutReport } from './layout/frame.js';
import { paragraph, type Row, type Tone } from './layout/row.js';
import { currentCanvas, FullScreen } from './screen.js';

export interface ReportOptions {
  readonly hasColor: boolean;
  readonly signal: AbortSignal;
}

/** Lets the operator scroll and filter a report until they quit. It does nothing for a report that fits the screen. */
export function browseReport(title: string, text: string, { hasColor, signal }: ReportOptions): Promise<void> {
  let rows = rowsOf(text);
  if (rows.length < currentCanvas().rows || signal.aborted) return Promise.resolve();
  const linesOf = rowDrawer(hasColor);
  let controls: Controls = { ...START, place: { page: { kind: 'help' }, filter: '', top: 0 } };
  const frame = (): ReturnType<typeof layOutReport> => layOutReport(title, rows, controls, currentCanvas());

  return new Promise((resolve) => {
    const show = (next: Controls): void => {
      // The keys that lead to the pages of a run do nothing here.
      if (next.place.page === controls.place.page) controls = next;
      screen.show(linesOf(frame().rows));
    };
    const leave = (): void => {
      signal.removeEventListener('abort', leave);
      screen.close();
      resolve();
    };
    const screen = new FullScreen({
      key: (name) => (isLeaving(controls, name) ? leave() : show(press(controls, name, frame().viewport))),
      paste: (pasted) => show(paste(controls, pasted)),
      lost() {
        rows = rowsOf(text);
        show(controls);
      },
    });
    signal.addEventListener('abort', leave);
    show(controls);
  });
}

function isLeaving({ place, isFiltering }: Controls, key: string): boolean {
  return key === 'ctrl-c' || ((key === 'q' || key === 'escape') && !isFiltering && place.filter === '');
}

function rowsOf(text: string): Row[] {
  const { columns } = currentCanvas();
  return text
    .trimEnd()
    .split('\n')
    .flatMap((line) => (line === '' ? [[]] : paragraph(line, columns, toneOf(line))));
}

function toneOf(line: string): Tone | undefined {
  if (/^(\S.*?: )?error: /.test(line)) return 'red';
  if (/^(\S.*?: )?warning: /.test(line)) return 'magenta';
  return /^ +overrides /.test(line) ? 'dim' : undefined;
}
