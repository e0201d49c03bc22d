const BANNER =
  /^((?:PLAY|TASK|RUNNING HANDLER) \[.*\]|PLAY RECAP|NO MORE HOSTS LEFT|DRY RUN)((?: \[CHECK MODE\])?) \*{3,}$/;
const RESULT =
  /^(?:(?:ok|changed|skipping|failed|fatal|FAILED - RETRYING): \[([^\]\s]+)|ASYNC \w+ on (\S+):|(\S+) \| (?:SUCCESS|CHANGED|SKIPPED|FAILED!|UNREACHABLE!)(?= =>|:|$))/;
const FAILURE = /^(?:fatal: |failed: |\S+ \| (?:FAILED|UNREACHABLE)!)/;
const MESSAGE = /^(?:\[(?:ERROR|WARNING|DEPRECATION WARNING)\]|An exception occurred during task execution)/;
const AFTER_MESSAGE = /^(?:\S+ \| (?:FAILED|CHANGED|SUCCESS)|\.\.\.ignoring$|included: |rc=\d+$)/;

// Indented JSON: a short body becomes one line, a long one keeps a line per value down to two levels.
function fold(lines) {
  const join = (text) => text.replace(/,\n */g, ', ').replace(/\n */g, '');
  const text = lines.join('\n');
  return join(text).length <= 120 ? join(text) : text.replace(/,?\n(?: {9,}| {8}(?=[\]}]))/g, join);
}

/** Leaves out what may differ between two right runs: timing, the order of hosts, the wording of errors. */
export function normalise(stdout) {
  const lines = stdout
    .replace(/<< error \d+ - .*? >>|VARIABLE IS NOT DEFINED![^"]*/g, '<< error >>')
    .replace(/"(start|end|delta)": "[-\d :]+\.\d{6}"/g, '"$1": "<time>"')
    .replace(/^ASYNC POLL on .*\n/gm, '')
    .replace(/^(ASYNC \w+ on \S+:) jid=.*/gm, '$1')
    .replace(/^\+\+\+ after: .*/gm, '+++ after')
    .replace(/\n$/, '')
    .split('\n');
  const out = [];
  let results = []; // The results of the current task, as [host, text].
  let inMessage = false;
  const flush = () => {
    out.push(...results.sort(([a], [b]) => (a < b ? -1 : a > b ? 1 : 0)).map(([, text]) => text));
    results = [];
  };
  for (let i = 0; i < lines.length; i++) {
    let line = lines[i];
    const result = line.match(RESULT);
    if (MESSAGE.test(line)) inMessage = true;
    else if (result || BANNER.test(line) || AFTER_MESSAGE.test(line)) inMessage = false;
    if (inMessage || (line === '' && BANNER.test(lines[i + 1] ?? ''))) continue;
    if (result) {
      const end = line.endsWith(' => {') ? Math.max(i, lines.indexOf('}', i)) : i;
      const text = FAILURE.test(line)
        ? line.replace(/(?: => \{(?:".*|\}|)|(?<=UNREACHABLE!): .*)$/, '')
        : fold(lines.slice(i, end + 1));
      results.push([result[1] ?? result[2] ?? result[3], text]);
      i = end;
    } else if (line === '...ignoring') {
      results.push(['\uffff', line]); // It names no host, so it goes last.
    } else {
      flush();
      if (/^\S+ +: ok=\d+ /.test(line)) {
        line = line.replace(/ +/g, ' ').trim();
        if (lines[i + 1] === '') i++;
      }
      out.push(
        line
          .replace(BANNER, '$1$2')
          .replace(/(?<=^included: \S+ for ).*?(?= => |$)/, (hosts) => hosts.split(', ').sort().join(', ')),
      );
    }
  }
  flush();
  return stdout === '' ? '' : `${out.join('\n')}\n`;
}
