import { splitShellWords } from '../../text/index.js';
import { cannotConnect } from './errors.js';
import type { Keywords } from './keywords.js';

/** Flags that take a value, and the keyword that each stands for. */
const VALUE_FLAGS: Readonly<Record<string, string>> = {
  i: 'identityfile',
  p: 'port',
  l: 'user',
  J: 'proxyjump',
  b: 'bindaddress',
};

const PLAIN_FLAGS: Readonly<Record<string, string>> = {
  4: 'addressfamily=inet',
  6: 'addressfamily=inet6',
  A: 'forwardagent=yes',
  a: 'forwardagent=no',
  C: 'compression=yes',
  q: 'loglevel=quiet',
  v: 'loglevel=debug',
  T: 'requesttty=no',
  x: 'forwardx11=no',
};

const LISTS = ['identityfile', 'userknownhostsfile', 'globalknownhostsfile', 'sendenv', 'setenv'];
const HONOURED = `addressfamily batchmode bindaddress connectionattempts connecttimeout forwardagent hashknownhosts
  hostkeyalias hostname identitiesonly identityagent kbdinteractiveauthentication passwordauthentication port
  preferredauthentications proxycommand proxyjump pubkeyauthentication serveralivecountmax serveraliveinterval
  stricthostkeychecking user`.split(/\s+/);
/** These options tune the ssh program, and have no effect on a connection that stays open. */
const IGNORED_OPTIONS =
  `checkhostip compression controlmaster controlpath controlpersist forwardx11 gssapiauthentication loglevel
  requesttty tcpkeepalive updatehostkeys`.split(/\s+/);

/**
 * Parses the common arguments of `ssh`, for a controller without that program. Any other argument is an error that
 * names it.
 */
export function readArguments(args: readonly string[], address: string): Keywords {
  const keywords = new Map<string, string[]>();
  const rest = [...args];
  const [, user, host = address] = /^(.+)@(.+)$/.exec(address) ?? [];
  const options = [...readFlags(rest), `hostname=${host}`, ...(user === undefined ? [] : [`user=${user}`])];
  for (const option of options) {
    const [, written = option, value = ''] = /^\s*(\w+)\s*[=\s]\s*(.*)$/s.exec(option) ?? [];
    const name = written.toLowerCase();
    if (![LISTS, HONOURED, IGNORED_OPTIONS].some((names) => names.includes(name))) throw needsSsh(`-o ${written}`);
    const values = name === 'proxycommand' ? [value] : splitShellWords(value);
    keywords.set(name, [...(keywords.get(name) ?? []), ...values]);
  }
  return keywords;
}

function* readFlags(rest: string[]): Generator<string> {
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [, flag = '', attached = ''] = /^-(\w)(.*)$/s.exec(word) ?? [];
    const plain = PLAIN_FLAGS[flag];
    if (plain !== undefined) {
      if (attached !== '') rest.unshift(`-${attached}`);
      yield plain;
    } else if (flag === 'o' || flag in VALUE_FLAGS) {
      const value = attached || rest.shift();
      if (value === undefined) throw cannotConnect('ssh-config', `the ssh argument -${flag} needs a value.`);
      yield flag === 'o' ? value : `${VALUE_FLAGS[flag]}="${value.replace(/["\\]/g, '\\$&')}"`;
    } else if (flag !== 'F' || !['none', '/dev/null'].includes(attached || (rest.shift() ?? ''))) {
      throw needsSsh(word);
    }
  }
}

function needsSsh(argument: string): Error {
  return cannotConnect('ssh-option-unsupported', `the ssh argument '${argument}' is not understood without ssh.`, {
    hint: "Install OpenSSH's client, or remove the argument.",
  });
}
