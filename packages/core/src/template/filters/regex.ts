import { ValueError } from '../../errors/index.js';
import { escapeRegex, regex, Tuple } from '../../values/index.js';
import { arg, defineFilter } from '../define.js';

export const regexReplace = defineFilter({
  name: 'ansible.builtin.regex_replace',
  input: arg.text(),
  args: {
    pattern: arg.str(''),
    replacement: arg.str(''),
    ignorecase: arg.bool(false),
    multiline: arg.bool(false),
    count: arg.int(0),
    mandatory_count: arg.int(0),
  },
  apply(text, { pattern, replacement, ignorecase, multiline, count, mandatory_count }) {
    const result = regex(pattern, { ignoreCase: ignorecase, multiline }).subn(replacement, text, count);
    if (mandatory_count === 0 || mandatory_count === result.count) return result.text;
    throw new ValueError(
      'wrong-count',
      `'${pattern}' should match ${mandatory_count} times, but matches ${result.count}`,
    );
  },
});

export const regexSearch = defineFilter({
  name: 'ansible.builtin.regex_search',
  input: arg.text(),
  args: { regex: arg.str(), groups: arg.rest(arg.str()), ignorecase: arg.bool(false), multiline: arg.bool(false) },
  apply(text, { regex: pattern, groups, ignorecase, multiline }) {
    const keys = groups.map(groupKey);
    const match = regex(pattern, { ignoreCase: ignorecase, multiline }).search(text);
    if (match === undefined) return null;
    return keys.length === 0 ? match.text : keys.map((key) => match.group(key) ?? null);
  },
});

function groupKey(reference: string): string | number {
  const [, number, name] = /^\\(?:(\d+)|g<(\S+)>)/.exec(reference) ?? [];
  if (number === undefined && name === undefined) {
    throw new ValueError('bad-argument', `a group is named as \\1 or \\g<name>, not as '${reference}'`);
  }
  return name ?? Number(number);
}

export const regexFindall = defineFilter({
  name: 'ansible.builtin.regex_findall',
  input: arg.text(),
  args: { regex: arg.str(), multiline: arg.bool(false), ignorecase: arg.bool(false) },
  apply: (text, { regex: pattern, multiline, ignorecase }) =>
    regex(pattern, { ignoreCase: ignorecase, multiline })
      .findAll(text)
      .map((match) => {
        const groups = match.groups().map((group) => group ?? '');
        return groups.length > 1 ? new Tuple(groups) : (groups[0] ?? match.text);
      }),
});

export const regexEscape = defineFilter({
  name: 'ansible.builtin.regex_escape',
  input: arg.text(),
  args: { re_type: arg.choice(['python', 'posix_basic'], 'python') },
  apply: (text, { re_type }) => (re_type === 'python' ? escapeRegex(text) : text.replace(/[\][.^$*\\]/g, '\\$&')),
});
