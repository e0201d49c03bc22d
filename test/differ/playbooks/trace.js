import { normalise } from '../../conformance/runner/normalise.js';
import { HOSTS } from './generate.js';

/** The results, includes and recap of a run. Each is one line about one host, and starts with its banner. */
export function resultLines(stdout) {
  let banner = '';
  return normalise(stdout)
    .replace(/\n(?: +|(?=\}))/g, '')
    .split('\n')
    .flatMap((line) => {
      if (/^(?:PLAY|TASK|RUNNING HANDLER) /.test(line)) banner = line;
      const [, path, hosts, label = ''] = /^included: (\S+) for (.*?)( => .*)?$/.exec(line) ?? [];
      if (path !== undefined) return hosts.split(', ').map((host) => `included: [${host}] ${path}${label}`);
      return /^(?:[\w -]+: \[)?h\d\b/.test(line) ? [`${banner} ${line}`] : [];
    });
}

export function byHost(lines) {
  const traceOf = (host) =>
    lines
      .filter((line) => /\bh\d\b/.exec(line)[0] === host)
      .map((line) => `\n  ${line}`)
      .join('');
  return Object.fromEntries(HOSTS.map((host) => [host, traceOf(host)]));
}
