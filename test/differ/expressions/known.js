import { callsIn, hasOddValue, oddOperandsOf, sourceOf } from './generate.js';

const SET_OPERATION = /\| (?:union|intersect|difference|symmetric_difference)\(/;
const GIVES_MARKUP = /\| (?:e|escape|forceescape|safe|tojson|urlize|xmlattr)\b/;
/** Ansible keeps a failure in the list that these make, until that item is read. */
const HOLDS_FAILURES = /^\[|\| map\(/;
const JOINS_TEXT = /^<\w+> [+%] |\| (?:quote|format)\b|\.(?:format|join|replace)\(/;

const uses = ({ input }, pattern) => pattern.test(sourceOf(input.expression));
const hasOperand = (expression, pattern) =>
  callsIn(expression)
    .slice(1)
    .some(({ signature }) => pattern.test(signature));
const bothSucceed = ({ ansible, tsible }) => !ansible.failed && !tsible.failed;
const agreeOn = (pair, view) => bothSucceed(pair) && view(pair.ansible.value) === view(pair.tsible.value);
const onlyAnsibleFails = ({ ansible, tsible }, message) =>
  ansible.failed && !tsible.failed && message.test(ansible.detail);
const onlyTsibleFails = ({ ansible, tsible }, message) =>
  !ansible.failed && tsible.failed && !tsible.isCrash && message.test(tsible.detail);

const isGroupingWithDefault = ({ signature, parts }) =>
  signature.includes('groupby') &&
  parts.some((part) => part.arguments?.some(({ name }, index) => (name ?? index) === (name ? 'default' : 1)));

const row = (text, matches) => ({ doc: 'templates.md', row: text, matches });
const olderForm = (text, warning) =>
  row(text, (pair) => onlyAnsibleFails(pair, /./) && warning.test(pair.tsible.detail));

export const KNOWN = [
  olderForm("Text such as `\"['a', 'b']\"` used as a list or dict", /Text is used as a list or dict/),
  // Its warning is at the variable's line, not the case's.
  row(
    "A number that a template computed, used as text: `'n=' + workers`",
    (pair) =>
      onlyAnsibleFails(pair, /./) &&
      (/A number from a template is used as text/.test(pair.tsible.detail) ||
        (uses(pair, /\b(?:indirect|ports)\b/) && /TaggedInt|'int'/.test(pair.ansible.detail))),
  ),
  olderForm('`omit` used as text: `value \\| length`', /'omit' is used as text/),
  olderForm("A test of an undefined value's type: `proxy is mapping`", /The type of an undefined value is tested/),
  olderForm('`default(value, 1)`, with a second argument that is not a boolean', /second argument of 'default'/),

  row(
    '`to_yaml` of `dict.fromkeys(names, [])`',
    (pair) => uses(pair, /fromkeys\(.*\| to_(?:nice_)?yaml/) && bothSucceed(pair) && /&id001/.test(pair.ansible.value),
  ),
  row(
    'Order of `union`, `intersect`, `difference`, `symmetric_difference`',
    (pair) =>
      uses(pair, SET_OPERATION) &&
      agreeOn(pair, (value) =>
        [...value.replace(/\.0\b/g, '').replace(/true/gi, '1').replace(/false/gi, '0')].sort().join(''),
      ),
  ),
  row('Text from `safe`, `e` or `tojson`', (pair) => {
    if (!uses(pair, GIVES_MARKUP)) return false;
    const isJoined = callsIn(pair.input.expression).some(
      (call) => JOINS_TEXT.test(call.signature) && hasOperand(call, GIVES_MARKUP),
    );
    const isEscaped = callsIn(pair.input.expression).some(
      (call) => /\| (?:e|escape)\b/.test(call.signature) && hasOperand(call, GIVES_MARKUP),
    );
    return (
      (isJoined && bothSucceed(pair)) ||
      (isEscaped && agreeOn(pair, (value) => value.replace(/&(?:amp;)*(?:#3[49];|[lg]t;)?|\\"|['<>]/g, '_'))) ||
      onlyAnsibleFails(pair, /cannot represent an object', Markup/) ||
      agreeOn(pair, (value) => value.replace(/Markup|[()]/g, ''))
    );
  }),
  row(
    'The last digit of a power, root, logarithm or `sum`',
    (pair) =>
      uses(pair, /\*\*|\| (?:pow|root|log|sum)\(/) &&
      agreeOn(pair, (value) => value.replace(/\d+\.\d+/g, (digits) => Number(digits).toPrecision(13))),
  ),
  row(
    '`groupby` with a `default`, of an item that lacks the attribute',
    (pair) =>
      callsIn(pair.input.expression).some(isGroupingWithDefault) &&
      onlyAnsibleFails(pair, /has no (?:attribute|element)/),
  ),
  row(
    'A filter fails, and its result is never used',
    (pair) =>
      agreeOn(pair, (value) => value.replace('CapturedException', 'Undefined')) ||
      (onlyTsibleFails(pair, /^"The (?:filter|test|call of) /) &&
        (/CapturedExceptionMarker/.test(pair.ansible.value) || hasOperand(pair.input.expression, HOLDS_FAILURES))),
  ),
  row(
    'A value of the wrong type that Python happens to accept, as in `5 is file` or `batch(none)`',
    (pair) =>
      hasOddValue(pair.input.expression) &&
      onlyTsibleFails(
        pair,
        /(?:its input|'\w+') must be (?:an? \w+|one of .*), not |has no attribute [([{]|'missing' is undefined|attribute 'missing'/,
      ),
  ),
  row(
    'An undefined item in a list whose items are never read, as in `[missing] \\| bool`',
    (pair) =>
      (uses(pair, /\[missing\]/) && onlyAnsibleFails(pair, /'missing' is undefined/)) ||
      (hasOperand(pair.input.expression, /map\(\*, attribute/) &&
        onlyAnsibleFails(pair, /has no (?:attribute|element)/)),
  ),
  row(
    'A date in `tojson`; bytes in `tojson` or `to_json`; bytes that are not UTF-8 in `to_yaml`; empty text in `version_sort`; a tuple, or a number from a variable, in a function of `json_query`',
    (pair) =>
      onlyAnsibleFails(
        pair,
        /(?:Date|DateTime|datetime|date|bytes'?) is not JSON serializable|'LooseVersion' object has no attribute|surrogates not allowed|In function \w+\(\), invalid type for value: [\d(]/,
      ),
  ),
  row(
    'A tuple as the input of `json_query`',
    (pair) =>
      bothSucceed(pair) &&
      pair.ansible.value === 'null' &&
      uses(pair, /^\((?:[^()]*,[^()]*)?\) \| community\.general\.json_query/),
  ),
  row(
    'A result that holds `date.strptime(...)`, where `date` is a variable',
    (pair) => pair.ansible.endedTheRun === 0 && !pair.tsible.failed && uses(pair, /moment\.strptime/),
  ),
  row(
    'A set filter such as `union`, given a list of lists and a value that is not a list',
    (pair) =>
      uses(pair, SET_OPERATION) &&
      onlyAnsibleFails(
        pair,
        /(?:union|intersect|difference)' failed: (?:unsupported operand|can only concatenate|cannot use|'in <string>')/,
      ),
  ),

  row(
    'A network filter whose input is neither text nor a list, or whose argument is of the wrong type',
    (pair) =>
      onlyAnsibleFails(pair, /Unrecognized type/) ||
      (!pair.tsible.isCrash &&
        callsIn(pair.input.expression).some(
          (call) =>
            call.signature.includes('| ansible.utils.') &&
            oddOperandsOf(call).some((odd) => !/^(?:'.*'|\[\]|missing)$/.test(odd)),
        )),
  ),
  row(
    '`network_in_network`, `network_in_usable` and `reduce_on_network` of two values that are not addresses',
    ({ input, ...pair }) =>
      bothSucceed(pair) &&
      callsIn(input.expression).some(
        (call) => /network_in_|reduce_on/.test(call.signature) && oddOperandsOf(call).length === 2,
      ),
  ),
  row('A `timedelta` as a result', (pair) => onlyAnsibleFails(pair, /Type 'timedelta' is unsupported/)),
  row('A negative number to a fractional power', (pair) =>
    onlyTsibleFails(pair, /-[\d.e+-]+ \*\* -?\d*\.\d+ is not a real number/),
  ),
];
