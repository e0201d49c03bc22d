import { mkdirSync, readFileSync, readlinkSync, realpathSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { reasonOf, ValueError } from '../../errors/index.js';
import { expandVariables } from '../../text/index.js';
import { toText, type Value } from '../../values/index.js';
import type { CallContext } from '../call.js';
import { expandUser, playbookFolder, statOf } from '../controller-files.js';
import { arg, defineLookup } from '../define.js';
import { hashPassword, makeSalt } from '../password-hash.js';
import { randomFor } from '../python/random.js';
import { listItems } from '../python/sequences.js';
import type { ArgValues } from '../signature.js';
import { withInlineOptions } from './options.js';

const OPTIONS = {
  length: arg.numeral(20),
  chars: arg.any(['ascii_letters', 'digits', '.,:-_']),
  encrypt: arg.optional(arg.str()),
  ident: arg.optional(arg.text()),
  seed: arg.optional(arg.text()),
};

const [LOWER, UPPER, DIGITS] = ['abcdefghijklmnopqrstuvwxyz', 'ABCDEFGHIJKLMNOPQRSTUVWXYZ', '0123456789'];
const [PUNCTUATION, WHITESPACE] = ['!"#$%&\'()*+,-./:;<=>?@[\\]^_`{|}~', ' \t\n\r\v\f'];
/** The constants of Python's `string` module. */
const CHARACTER_SETS = new Map(
  Object.entries({
    ascii_letters: LOWER + UPPER,
    ascii_lowercase: LOWER,
    ascii_uppercase: UPPER,
    digits: DIGITS,
    hexdigits: `${DIGITS}abcdefABCDEF`,
    octdigits: '01234567',
    punctuation: PUNCTUATION,
    whitespace: WHITESPACE,
    printable: DIGITS + LOWER + UPPER + PUNCTUATION + WHITESPACE,
  }),
);

/**
 * The file is read and written synchronously, so hosts that ask concurrently for a new password all get the same one.
 */
export const password = defineLookup({
  name: 'ansible.builtin.password',
  term: arg.str(),
  options: OPTIONS,
  run: (terms, ofCall, context) =>
    terms.map((term) => {
      const [name = '', ...words] = term.split(' ');
      const { subject, options } = withInlineOptions(words.join(' '), OPTIONS, ofCall);
      const { environment } = context;
      // Variables are expanded after the folder is put in front, so `$HOME/x` is below the playbook, as in Ansible.
      const rooted = resolve(playbookFolder(context), expandUser(`${name} ${subject}`.trim(), environment));
      const path = resolve(expandVariables(rooted, environment.env));
      return passwordAt(path === '/dev/null' ? undefined : path, options, context);
    }),
});

function passwordAt(path: string | undefined, options: ArgValues<typeof OPTIONS>, context: CallContext): string {
  const { encrypt } = options;
  // Both are generated even if the file has them, so that a restarted render makes the same sequence of random calls.
  const [fresh, freshSalt] = [generate(options, context), encrypt && makeSalt(encrypt, context)];
  const stored = path !== undefined && statOf(path) ? readFileSync(path, 'utf8').trimEnd() : undefined;
  const [, plain = fresh, salt = freshSalt, storedIdent] =
    stored === undefined ? [] : (/^(.*?)(?: salt=(\S*)(?: ident=(\S*))?)?$/s.exec(stored) ?? []);
  if (storedIdent && options.ident && storedIdent !== options.ident) {
    throw new ValueError('bad-argument', `the ident ${options.ident} differs from the stored one, ${storedIdent}`);
  }
  const ident = storedIdent ?? options.ident ?? (encrypt === 'bcrypt' ? '2b' : undefined);
  const record = `${plain}${salt ? ` salt=${salt}${ident ? ` ident=${ident}` : ''}` : ''}`;
  if (path !== undefined && record !== stored) {
    context.beforeChange('write', `The run will generate the password in ${path}.`);
    store(path, record);
  }
  const password = encrypt ? hashPassword(plain, encrypt, { salt, ident }, context) : plain;
  if (context.environment.isPlan) context.environment.noteSecret(password);
  return password;
}

function generate({ length, chars, seed }: ArgValues<typeof OPTIONS>, context: CallContext): string {
  const candidates = [
    ...setNames(chars)
      .map((name) => CHARACTER_SETS.get(name) ?? name)
      .join('')
      .replace(/["']/g, ''),
  ];
  const random = randomFor(seed, context);
  return Array.from({ length }, () => random.choice(candidates)).join('');
}

/** In a single string, commas separate the sets and a doubled comma is a comma. */
function setNames(chars: Value): string[] {
  const text = toText(chars);
  return listItems(chars)?.map(toText) ?? [...(text.includes(',,') ? [','] : []), ...text.split(',')];
}

/** A link is kept, since other projects may share the file that it leads to. */
function store(path: string, record: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const target = linkTarget(path);
    const staged = `${target}.${process.pid}.tmp`;
    writeFileSync(staged, `${record}\n`, { mode: 0o600, flag: 'wx' });
    renameSync(staged, target);
  } catch (cause) {
    throw new ValueError('unwritable-file', `cannot store the password in '${path}': ${reasonOf(cause)}`, { cause });
  }
}

/** The file at the end of a chain of links, which need not exist yet. */
function linkTarget(path: string): string {
  if (!statOf(path, { follow: false })?.isSymbolicLink()) return path;
  // This throws for a cycle of links.
  statSync(path, { throwIfNoEntry: false });
  return linkTarget(resolve(realpathSync(dirname(path)), readlinkSync(path)));
}
