import { hasOddValue, sourceOf } from './generate.js';

const SET_OPERATION = /\| (?:union|intersect|difference|symmetric_difference)\(/;
const GIVES_MARKUP = /\| (?:e|escape|forceescape|safe|tojson|urlize|xmlattr)\b/;
const ENTITIES = { '&amp;': '&', '&lt;': '<', '&gt;': '>', '&#34;': '"', '&#39;': "'" };

const uses = ({ input }, pattern) => pattern.test(sourceOf(input.expression));
const bothSucceed = ({ ansible, tsible }) => !ansible.failed && !tsible.failed;
const agreeOn = (pair, view) => bothSucceed(pair) && view(pair.ansible.value) === view(pair.tsible.value);
const onlyAnsibleFails = ({ ansible, tsible }, message) =>
  ansible.failed && !tsible.failed && message.test(ansible.detail);
const onlyTsibleFails = ({ ansible, tsible }, message) =>
  !ansible.failed && tsible.failed && !tsible.isCrash && message.test(tsible.detail);

const row = (text, matches) => ({ doc: 'templates.md', row: text, matches });
const olderForm = (text, warning) =>
  row(text, (pair) => onlyAnsibleFails(pair, /./) && warning.test(pair.tsible.detail));

export const KNOWN = [
  olderForm("Text such as `\"['a', 'b']\"` used as a list or dict", /Text is used as a list or dict/),
  olderForm(
    "A number that a template computed, used as text: `'n=' + workers`",
    /A number from a template is used as text/,
  ),
  olderForm('`omit` measured or searched: `value \\| length`', /'omit' is used as text/),
  olderForm("A test of an undefined value's type: `proxy is mapping`", /The type of an undefined value is tested/),
  olderForm('`default(value, 1)`, with a second argument that is not a boolean', /second argument of 'default'/),

  row(
    'Order of `union`, `intersect`, `difference`, `symmetric_difference`',
    (pair) =>
      uses(pair, SET_OPERATION) &&
      agreeOn(pair, (value) =>
        [...value.replace(/\.0\b/g, '').replace(/true/gi, '1').replace(/false/gi, '0')].sort().join(''),
      ),
  ),
  row(
    'Text from `safe`, `e` or `tojson`',
    (pair) =>
      uses(pair, GIVES_MARKUP) &&
      agreeOn(pair, (value) =>
        value.replace(/&(?:amp|lt|gt|#3[49]);/g, (entity) => ENTITIES[entity]).replace(/Markup|[()\\]/g, ''),
      ),
  ),
  row(
    'The last digit of a power, root or logarithm',
    (pair) =>
      uses(pair, /\*\*|\| (?:pow|root|log)\(/) &&
      agreeOn(pair, (value) => value.replace(/[\d.]{16,}/g, (digits) => Number(digits).toPrecision(13))),
  ),
  row(
    '`groupby` with a `default`, of an item that lacks the attribute',
    (pair) =>
      uses(pair, /groupby\([^|]*(?:, '\w+'|default=)/) && onlyAnsibleFails(pair, /has no (?:attribute|element)/),
  ),
  row('`ipaddr` and its relatives, of a value that is neither text nor a list', (pair) =>
    onlyAnsibleFails(pair, /Unrecognized type|argument 'value' is of type tuple/),
  ),

  row(
    'A filter fails, and its result is never used',
    (pair) =>
      onlyTsibleFails(pair, /^"The (?:filter|test|call of) /) && /CapturedExceptionMarker/.test(pair.ansible.value),
  ),
  row(
    'A value of the wrong type that Python happens to let through, as in `5 is file` or `batch(none)`',
    (pair) =>
      hasOddValue(pair.input.expression) &&
      onlyTsibleFails(pair, /(?:its input|'\w+') must be (?:an? \w+|one of .*), not /),
  ),
  row(
    'An undefined item in a list that is not looked into, as in `[missing] \\| bool`',
    (pair) => uses(pair, /\[missing\]/) && onlyAnsibleFails(pair, /'missing' is undefined/),
  ),
  row(
    'A date in `tojson`; empty text in `version_sort`; a number from a variable in `max_by` of `json_query`',
    (pair) =>
      onlyAnsibleFails(
        pair,
        /TaggedDate(?:Time)? is not JSON serializable|'LooseVersion' object has no attribute|In function max_by\(\), invalid type for value: \d/,
      ),
  ),
  row(
    '`union` and its relatives, of a list of lists and something that is not a list',
    (pair) =>
      uses(pair, SET_OPERATION) &&
      onlyAnsibleFails(
        pair,
        /(?:union|intersect|difference)' failed: (?:unsupported operand|can only concatenate|cannot use|'in <string>')/,
      ),
  ),
];
