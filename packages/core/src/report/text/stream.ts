import type { EventOf } from '../../events/index.js';
import { type Screen, withVisibleControls } from './screen.js';

/** Each line goes under its host's name, so that none can pass for one of tsible's own. */
export function printOutput(screen: Screen, { host, stream, text }: EventOf<'output'>): void {
  const lead = screen.paint(`${host} ${stream === 'stdout' ? '|' : '!'}`, 'debug');
  // Of a line that a progress bar has drawn over, only the last state is shown.
  const lines = text
    .replace(/\r*\n?$/, '')
    .split(/\r*\n/)
    .map((line) => line.slice(line.lastIndexOf('\r') + 1));
  screen.painted(lines.map((line) => `${lead} ${withVisibleControls(line)}\n`).join(''));
}
