import { regex, toText } from '../../values/index.js';
import { arg, defineFilter } from '../define.js';
import { escapeHtml } from '../python/html.js';
import { sliceText, split, textLength } from '../python/text.js';

const HOSTS = [
  String.raw`(https?://|www\.)([\w%-]+\.)*([a-z]{2,63}|xn--[\w%]{2,59})`,
  String.raw`([\w%-]{2,63}\.)+(com|net|int|edu|gov|org|info|mil)`,
  String.raw`https?://(\d{1,3}(\.\d{1,3}){3}|\[([\da-f]{0,4}:){2}([\da-f]{0,4}:?){1,6}\])`,
];
const WEB_ADDRESS = String.raw`(?i)(${HOSTS.join('|')})(:\d{1,5})?([/?#]\S*)?`;
const MAIL_ADDRESS = String.raw`(mailto:\S+|(?!www\.|@)[^\s:]+)@\w[\w.-]*\.\w+`;

export const urlize = defineFilter({
  name: 'ansible.builtin.urlize',
  input: arg.any(),
  seesMarkup: true,
  args: {
    trim_url_limit: arg.optional(arg.int()),
    nofollow: arg.bool(false),
    target: arg.optional(arg.str()),
    rel: arg.optional(arg.str()),
    extra_schemes: arg.optional(arg.list()),
  },
  apply(value, { trim_url_limit: limit = Infinity, nofollow, target, rel = '', extra_schemes = [] }) {
    const relations = [...new Set([...split(rel), ...(nofollow ? ['nofollow'] : []), 'noopener'])].sort().join(' ');
    const attributes = ` rel="${escapeHtml(relations)}"${target ? ` target="${escapeHtml(target)}"` : ''}`;
    const link = (word: string): string => {
      const label = textLength(word) > limit ? `${sliceText(word, 0, limit)}...` : word;
      const address = word.replace(/^mailto:/, '');
      if (regex(WEB_ADDRESS).fullMatch(word)) {
        return `<a href="${/^https?:\/\//.test(word) ? '' : 'https://'}${word}"${attributes}>${label}</a>`;
      }
      if (regex(MAIL_ADDRESS).fullMatch(word)) return `<a href="mailto:${address}">${address}</a>`;
      const hasScheme = extra_schemes.map(toText).some((scheme) => word !== scheme && word.startsWith(scheme));
      return hasScheme ? `<a href="${word}"${attributes}>${word}</a>` : word;
    };
    return escapeHtml(value).replace(/\S+/g, (word) => {
      const [head, middle, tail] = withoutPunctuation(word);
      return head + link(middle) + tail;
    });
  },
});

/** Surrounding brackets and trailing punctuation are not part of a URL, unless they close a bracket inside it. */
function withoutPunctuation(word: string): [head: string, middle: string, tail: string] {
  let [, head = '', middle = '', tail = ''] = /^((?:\(|&lt;)*)(.*?)((?:[).,]|&gt;)*)$/s.exec(word) ?? [];
  for (const [open, close] of [
    ['(', ')'],
    ['&lt;', '&gt;'],
  ] as const) {
    while (middle.split(open).length > middle.split(close).length && tail.includes(close)) {
      const end = tail.indexOf(close) + close.length;
      [middle, tail] = [middle + tail.slice(0, end), tail.slice(end)];
    }
  }
  return [head, middle, tail];
}
