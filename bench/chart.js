// Draws the results: a group of bars for each benchmark that had a rival, each group on a linear scale of its own.

const RUNNERS = {
  ansible: { label: 'Ansible, pipelined', colour: '#8c959f' },
  mitogen: { label: 'Ansible with Mitogen', colour: '#8c959f' },
  tsible: { label: 'tsible', colour: '#0969da' },
  floor: { label: 'A bare SSH shell', colour: '#d0d7de' },
};
const [WIDTH, MARGIN, BARS_START, LONGEST_BAR, LINE] = [760, 16, 168, 420, 22];

export function chartOf({ rows, machine }) {
  const compared = Object.values(rows)
    .map((row) => (row.roles ? meanOfRoles(row) : row))
    .filter(({ times }) => times?.ansible ?? times?.mitogen);
  const lines = compared.flatMap(({ title, times }) => [heading(title), ...bars(times), () => '']);
  lines.push((y) => label(MARGIN, y, `Wall time; shorter is better. Controller and hosts shared ${machine}.`));
  const height = lines.length * LINE + 2 * MARGIN;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" role="img" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" font-family="sans-serif" font-size="13" fill="#1f2328">`,
    '<title>Wall time of tsible beside Ansible, Mitogen and a bare SSH shell</title>',
    `<rect width="${WIDTH}" height="${height}" rx="6" fill="#fff"/>`,
    ...lines.map((draw, at) => draw(MARGIN + at * LINE)).filter(Boolean),
    '</svg>\n',
  ].join('\n');
}

function meanOfRoles({ title, roles }) {
  const all = Object.values(roles);
  const mean = (name) => all.reduce((product, times) => product * times[name].seconds, 1) ** (1 / all.length);
  const times = Object.fromEntries(Object.keys(all[0]).map((name) => [name, { seconds: mean(name) }]));
  return { title: `${title} (geometric mean)`, times };
}

function heading(title) {
  return (y) => label(MARGIN, y, title, ' font-weight="bold"');
}

function bars(times) {
  const names = Object.keys(RUNNERS).filter((name) => name in times);
  const longest = Math.max(...names.map((name) => times[name].seconds));
  return names.map((name) => (y) => {
    const { seconds } = times[name];
    const width = Math.max(2, Math.round((LONGEST_BAR * seconds) / longest));
    const isRival = name === 'ansible' || name === 'mitogen';
    const ratio = isRival ? `, ${(seconds / times.tsible.seconds).toFixed(0)} times as long` : '';
    return [
      label(MARGIN, y, RUNNERS[name].label),
      `<rect x="${BARS_START}" y="${y + 3}" width="${width}" height="${LINE - 6}" fill="${RUNNERS[name].colour}"/>`,
      label(BARS_START + width + 6, y, `${seconds.toPrecision(3)} s${ratio}`),
    ].join('');
  });
}

function label(x, y, text, attributes = '') {
  return `<text x="${x}" y="${y + 15}"${attributes}>${text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</text>`;
}
