// Writes the conformance cases that put seeded, generated values through everything that must match byte for byte.
// Usage: node scripts/generate-value-cases.js FOLDER [COUNT] [SEED]. Then record the cases from Ansible.
import { writeFileSync } from 'node:fs';
import fc from 'fast-check';

const [folder, count = '25', seed = '1'] = process.argv.slice(2);
if (folder === undefined) {
  console.error('Usage: node scripts/generate-value-cases.js FOLDER [COUNT] [SEED]');
  process.exit(2);
}

// Each generator gives Jinja source text.
const oneOf = (...texts) => fc.constantFrom(...texts);
const fill = (...parts) =>
  fc
    .tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part)))
    .map((texts) => texts.join(''));
const someOf = (...options) =>
  fc.tuple(...options.map((option) => fc.oneof(fc.constant(''), fill(option, ', ')))).map((texts) => texts.join(''));
const between = (min, max) => fc.integer({ min, max }).map(String);

const WORDS = [
  'a',
  'web',
  'longer-word',
  'Mixed_Case',
  'x'.repeat(30),
  ' ',
  ' ',
  ' ',
  ' ',
  'lorem ipsum dolor sit amet ',
  '\n',
];
const MARKS = [...'-?:,[]{}#&*!|>\'"%@`\\=~.\t\ré中😀\xa0\x85\u2028\x01\x7f', ': ', ' #', '  ', '\n\n', '---'];
const LOOKALIKES = [
  'yes',
  'No',
  'null',
  '0',
  '007',
  '0x1F',
  '1_000',
  '1.5',
  '1e3',
  '1.0e+3',
  '.inf',
  '12:30',
  '2024-01-02',
];
const quoted = (text) =>
  JSON.stringify(text).replace(
    /[\x7f-\xa0\u2028]/g,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
const piece = fc.oneof({ arbitrary: oneOf(...WORDS), weight: 5 }, oneOf(...MARKS), oneOf(...LOOKALIKES));
const text = fc
  .oneof(...[2, 5, 25].map((maxLength) => fc.array(piece, { maxLength, size: 'max' })))
  .map((pieces) => quoted(pieces.join('')));
const integer = fc.oneof(between(-20, 300), fc.bigInt({ min: -(10n ** 22n), max: 10n ** 22n }).map(String));
const float = fc.oneof(
  fill(between(-999, 999), '.', oneOf('0', '5', '25', '125', '005', '995')),
  fill(between(1, 9999), 'e', between(-25, 25)),
);
const scalar = fc.oneof({ arbitrary: text, weight: 4 }, integer, float, oneOf('true', 'false', 'none'));
const { value } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 3 }, scalar, tie('list'), tie('dict')),
  list: fc.array(tie('value'), { maxLength: 4 }).map((items) => `[${items.join(', ')}]`),
  dict: fc.array(fill(text, ': ', tie('value')), { maxLength: 4 }).map((entries) => `{${entries.join(', ')}}`),
}));
const flag = (name) => fill(name, '=', oneOf('true', 'false'));
const seedOption = fill('seed=', fc.oneof(fill(text, " ~ 's'"), between(1, 2 ** 31 - 1), fc.constant('2 ** 70')));
const yamlOptions = someOf(
  fill('indent=', between(1, 10)),
  fill('width=', between(-1, 120)),
  flag('sort_keys'),
  flag('explicit_start'),
);
const width = oneOf('', '', '1', '8', '14');
const precision = oneOf('', '', '.0', '.1', '.2', '.12');

const CASES = {
  json: fc.oneof(
    fill(
      value,
      ' | ',
      oneOf('to_json', 'to_nice_json'),
      '(',
      someOf(fill('indent=', between(0, 4)), flag('sort_keys'), flag('ensure_ascii')),
      ')',
    ),
    fill(value, ' | tojson'),
  ),
  yaml: fill(value, ' | ', oneOf('to_yaml', 'to_nice_yaml'), '(', yamlOptions, ')'),
  'yaml-styles': fill(
    value,
    ' | to_yaml(',
    yamlOptions,
    someOf(flag('default_flow_style'), fill('default_style=', oneOf(`'"'`, `"'"`, "'|'", "'>'"))),
    oneOf('', '', '', 'canonical=true'),
    ')',
  ),
  printing: fill(value, oneOf(' | string', ' | pprint')),
  layout: fc.oneof(
    fill(text, ' | indent(', someOf(fill('width=', between(0, 6)), flag('first'), flag('blank')), ')'),
    fill(
      text,
      ' | comment(',
      oneOf('', "'c', ", "'cblock', ", "'xml', "),
      someOf(
        "decoration='; '",
        oneOf("prefix=''", "prefix='##'"),
        oneOf("postfix=''", "postfix='='"),
        fill('prefix_count=', between(0, 2)),
        fill('postfix_count=', between(0, 2)),
      ),
      ')',
    ),
    fill(text, ' | wordwrap(', between(1, 40), ', ', someOf(flag('break_long_words'), flag('break_on_hyphens')), ')'),
  ),
  numbers: fc.oneof(
    fill(
      "'%",
      oneOf('', '-', '+', '0', '#', ' '),
      width,
      precision,
      oneOf(...'dsefgG'),
      "' % ",
      fc.oneof(integer, float),
    ),
    fill(
      "'{:",
      oneOf('', '*^', '<'),
      oneOf('', '+'),
      oneOf('', '0'),
      width,
      oneOf('', ','),
      precision,
      oneOf('', ...'efg%'),
      "}'.format(",
      float,
      ')',
    ),
    fill("'{:", oneOf('', '#', '0', '+#0'), width, oneOf('', '_'), oneOf(...'dxXob'), "}'.format(", integer, ')'),
    fill(fc.oneof(integer, float), ' | round(', between(-3, 4), ')'),
    fill(fc.oneof(integer, float), oneOf(' + ', ' * ', ' // ', ' % '), oneOf('7', '-3', '0.1', '-2.5')),
  ),
  seeded: fc.oneof(
    fill(
      oneOf('60', '1000', '2 ** 32', '2 ** 64').map((end) => `(${end})`),
      ' | random(',
      someOf(fill('start=', between(-5, 50)), fill('step=', between(1, 7))),
      seedOption,
      ')',
    ),
    fill('range(', between(1, 12), ') | list | ', oneOf('shuffle', 'random'), '(', seedOption, ')'),
    fill(text, oneOf(' | to_uuid', " | hash('sha512') | to_uuid")),
  ),
};

for (const [name, expression] of Object.entries(CASES)) {
  const lines = fc
    .sample(expression, { numRuns: Number(count), seed: Number(seed) })
    .map((source) => `{{ (${source}) | string | to_json }}`);
  const sections = [
    `Generated values: ${name}. Made by scripts/generate-value-cases.js.`,
    '-- cmd --\n$PLAYBOOK -i hosts play.yml\ncat out',
    `-- values.j2 --\n${lines.join('\n')}`,
    '-- play.yml --\n- hosts: all\n  gather_facts: false\n  tasks:\n  - template: {src: values.j2, dest: ./out}',
    '-- expect --\n',
  ];
  writeFileSync(`${folder}/generated-${name}.case`, sections.join('\n'));
}
