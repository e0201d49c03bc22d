import fc from 'fast-check';

const oneOf = (...pieces) => fc.constantFrom(...pieces);
const words = (text) => oneOf(...text.split(' '));
const joined = (...parts) =>
  fc
    .tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part)))
    .map((pieces) => pieces.join(''));
const some = (piece, maxLength, separator = '') =>
  fc.array(piece, { maxLength, size: 'max' }).map((pieces) => pieces.join(separator));

export const TEMPLATE_VARIABLES = {
  n: 7,
  s: 'a Bé c',
  l: [3, 1, 2],
  d: { k: 'v', z: [1] },
  rows: [{ a: 2 }, { a: 1 }],
};

export const { template } = fc.letrec((tie) => {
  const inner = tie('expression');
  const atom = words(`n s l d rows missing 0 1 2 -3 2.5 0.1 'a' '' '12' "x\\ny" true false none [] {} d.k l[0]`);
  const operator = oneOf(...'+ - * / // % ~ == != < >= and or in'.split(' '), 'not in');
  const filter = words(
    "abs bool capitalize center(9) count default(1) default(1,true) dict2items first flatten float int join(',') last length list lower max min " +
      "replace('a','b') reverse|list round round(1) sort string sum title to_json trim string|truncate(9) unique upper wordcount batch(2)|list " +
      "map('string')|list map(attribute='a')|list select|list reject('odd')|list ternary(1,2) zip(l)|list indent(2) quote split b64encode",
  );
  const test = words(
    'defined undefined none string number mapping iterable sequence odd even boolean integer float truthy lower',
  );
  const method = words(
    ".upper() .split() .strip() .startswith('a') .get('k') .keys()|list .index(1) [0] [-1] [1:] [::-1] [:2] .k",
  );
  const [open, close] = [oneOf('{% ', '{%- ', '{%+ '), oneOf(' %}', ' -%}')];
  const tag = (...parts) => joined(open, ...parts, close);
  const text = oneOf('x', ' ', '\n', '  \n  ', 'é', '}', '#', '{# c #}', '{#- c -#}');
  return {
    expression: fc.oneof(
      { maxDepth: 3 },
      atom,
      joined(inner, ' ', operator, ' ', inner),
      joined('(', inner, ') | ', filter),
      joined('((', inner, ') is ', oneOf('', 'not '), test, ')'),
      joined('(', inner, ')', method),
      joined(oneOf('(-', '(not '), inner, ')'),
      joined('(', inner, ' if ', inner, ' else ', inner, ')'),
      joined('[', some(inner, 2, ', '), ']'),
      joined("{'k': ", inner, ' }'),
    ),
    body: some(
      fc.oneof(
        { maxDepth: 2 },
        text,
        joined(oneOf('{{ ', '{{- '), inner, oneOf(' }}', ' -}}')),
        joined(tag('if ', inner), tie('body'), tag('else'), tie('body'), tag('endif')),
        joined(tag('for n in ', inner), tie('body'), oneOf('', '{{ loop.index }}', '{{ loop.last }}'), tag('endfor')),
        tag('set ', words('n s'), ' = ', inner),
      ),
      3,
    ),
    template: fc.oneof(joined('{{ ', inner, ' }}'), joined('<', tie('body'), '>')),
  };
});

export const ini = joined(
  '[a]\n',
  some(
    joined(
      oneOf('', '', ' ', '\t', '    '),
      fc.oneof(
        words('[b] [c]x #c ;c'),
        fc.constant(''),
        joined(words('k K2 é x_y z'), oneOf('=', ' = ', ': '), some(oneOf(...'v =:;#%"[]'), 5)),
      ),
    ),
    6,
    '\n',
  ),
);

/** No quote follows two backslashes: Ansible takes it as escaped even where it closes a value, and tsible does not. */
export const keyValues = some(
  joined(
    words('a b c_d'),
    '=',
    some(
      fc.oneof(
        words(String.raw`v é = \n \\v \t , 1`),
        oneOf('{{ x }}', "{{ f(a='b c') }}", '{% if a %}', '"a b"', "'a b'", '"it\'s"', '"a\\"b"', "''"),
      ),
      3,
    ),
  ),
  3,
  ' ',
);

export const shellText = some(oneOf(...'ab é\t\n\'"\\#$'), 12);

export const shellWord = fc.oneof(
  some(oneOf(...'a -\n\t\'"\\$`*%;#~é\x01\x7f😀'), 10),
  fc.string({ unit: 'grapheme' }),
);

export const { pattern } = fc.letrec((tie) => {
  const atom = oneOf(
    ...String.raw`a b B é . \d \w \W \s \S \. \n [ab] [^a] [a-c] []a] [\w-] [^\W\d] \x61 { }`.split(' '),
  );
  const group = joined(words('( (?: (?i: (?s: (?>'), tie('alternatives'), ')');
  const quantifier = oneOf('', '', ...'* + ? *? +? ?? {2} {,2} {1,} *+'.split(' '));

  const anchor = words(String.raw`^ $ \b \A \Z (?=a) (?!a) (?<=a) (?<!b)`);
  return {
    alternatives: some(
      some(
        fc.oneof(
          { maxDepth: 2 },
          joined(atom, quantifier),
          anchor,
          fc.constant(' '),
          joined(group, fc.oneof(quantifier, fc.constant('?+'))),
          joined('(', atom, ')', quantifier, fc.constant('\\1'), quantifier),
        ),
        3,
      ),
      2,
      '|',
    ),
    pattern: joined(oneOf('', '', ...'(?i) (?m) (?s) (?x) (?a)'.split(' ')), tie('alternatives')),
  };
});

export const subject = some(oneOf(...'aabbAé1 .\n😀'), 7);

export const jsonText = fc.oneof(
  fc.json({ stringUnit: 'binary', maxDepth: 3 }),
  some(
    oneOf(
      ...String.raw`[ ] { } , : " "a" "\ud83d" "\u00e9" \ 1 0 - . e E+ 1e999 12345678901234567890 null true NaN Infinity`.split(
        ' ',
      ),
      ' ',
      '\n',
    ),
    8,
  ),
);
