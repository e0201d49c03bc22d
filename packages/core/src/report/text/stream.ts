import type { EventOf } from '../../events/index.js';
import { type Screen, withVisibleControls } from './screen.js';

/** Prefixes each line with its host's name, so that it cannot be mistaken for tsible's own output. */
export function printOutput(screen: Screen, { host, stream, text }: EventOf<'output'>): void {
  const lead = screen.paint(`${host} ${stream === 'stdout' ? '|' : '!'}`, 'debug');
  // For a line that a progress bar redraws, only the last version is shown.
  const lines = text
    .replace(/\r*\n?$/, '')
    .split(/\r*\n/)
    .map((line) => line.slice(line.lastIndexOf('\r') + 1));
  screen.painted(lines.map((line) => `${lead} ${withVisibleControls(line)}\n`).join(''));
}
