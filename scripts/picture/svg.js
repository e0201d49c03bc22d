// Draws a screen that `tmux capture-pane -e` has captured.
const COLORS = { 31: '#ff7b72', 32: '#56d364', 33: '#e3b341', 34: '#79c0ff', 35: '#d2a8ff', 36: '#56d4dd' };
const [WIDTH, HEIGHT, MARGIN] = [8.4, 19, 14];
const FONTS = "ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace";

export function svgOf(capture, columns, title) {
  const lines = capture.replace(/\n$/, '').split('\n');
  const style = {};
  const shapes = lines.map((line, row) => drawLine(line, row, style));
  const [width, height] = [Math.round(columns * WIDTH) + 2 * MARGIN, lines.length * HEIGHT + 2 * MARGIN];
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="${FONTS}" font-size="14" fill="#e6edf3">
<title>${title}</title>
<rect width="100%" height="100%" rx="8" fill="#0d1117"/>
${shapes.filter(Boolean).join('\n')}
</svg>
`;
}

/** A style lasts from one line into the next. Each piece is put at its own column, so that any font keeps the grid. */
function drawLine(line, row, style) {
  let column = 0;
  const shapes = [];
  for (const [piece, codes] of line.matchAll(/\p{Cc}\[([\d;]*)m|─+|━+|[!-~]+(?: [!-~]+)*|./gu)) {
    if (codes !== undefined) {
      for (const code of codes.split(';')) restyle(style, Number(code));
      continue;
    }
    const cells = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{EPres}]/u.test(piece) ? 2 : [...piece].length;
    if (piece !== ' ')
      shapes.push(drawPiece(piece, MARGIN + column * WIDTH, MARGIN + row * HEIGHT, cells * WIDTH, style));
    column += cells;
  }
  return shapes.join('');
}

function drawPiece(text, x, y, width, { color, isBold, isDim }) {
  const fill = color ?? (isDim ? '#848d97' : undefined);
  const start = `x="${x.toFixed(1)}"${fill ? ` fill="${fill}"` : ''}`;
  const thickness = { '─': 1, '━': 3 }[text[0]];
  if (thickness)
    return `<rect ${start} y="${y + 9.5 - thickness / 2}" width="${width.toFixed(1)}" height="${thickness}"/>`;
  const escaped = text.replace(/[<>&]/g, (character) => `&#${character.charCodeAt(0)};`);
  return `<text ${start} y="${y + 14}" textLength="${width.toFixed(1)}"${isBold ? ' font-weight="bold"' : ''}>${escaped}</text>`;
}

function restyle(style, code) {
  if (code === 0 || code === 22) Object.assign(style, { isBold: false, isDim: false });
  if (code === 0 || (code >= 30 && code <= 39)) style.color = COLORS[code];
  if (code === 1) style.isBold = true;
  if (code === 2) style.isDim = true;
}
