import type { Location } from '../../errors/index.js';
import type { EventListener, EventOf, Fault } from '../../events/index.js';
import type { Screen } from './screen.js';

const MAX_QUOTED_WIDTH = 120;

/** Formats the message, the position, the source line with a caret, and the hint. */
export function formatFault({ message, location, hint }: Fault): string {
  const parts = [`[ERROR]: ${message}${origin(location)}`, ...quote(location), ...(hint === undefined ? [] : [hint])];
  return parts.length === 1 && location === undefined ? parts.join('') : `${parts.join('\n\n')}\n`;
}

export function printWarning(screen: Screen, { message, isDeprecation, location }: EventOf<'warning'>): void {
  screen.errorLine(`[${isDeprecation ? 'DEPRECATION WARNING' : 'WARNING'}]: ${message}${origin(location)}`, 'warn');
}

export function warningReporter(screen: Screen): EventListener {
  return (event) => (event.type === 'warning' ? printWarning(screen, event) : undefined);
}

function origin(location: Location | undefined): string {
  return location === undefined ? '' : `\nOrigin: ${location.file}:${location.line}:${location.column}`;
}

function quote(location: Location | undefined): string[] {
  if (location?.sourceLine === undefined) return [];
  const { line, column, sourceLine } = location;
  const start = Math.max(0, Math.min(column - MAX_QUOTED_WIDTH / 2, sourceLine.length - MAX_QUOTED_WIDTH));
  const shown = sourceLine.slice(start, start + MAX_QUOTED_WIDTH).replaceAll('\t', ' ');
  return [`${line} ${shown}\n${' '.repeat(String(line).length + column - start)}^ column ${column}`];
}
