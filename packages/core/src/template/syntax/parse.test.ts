import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TemplateSyntaxError } from './dialect.js';
import { parseExpression, parseTemplate } from './parse.js';

const shapeOf = (text) => JSON.stringify(parseExpression(text), (key, value) => (key === 'offset' ? undefined : value));

test.each([
  ['a or b and not c == d', 'a or (b and (not (c == d)))'],
  ['a + b ~ c * d ** e', 'a + (b ~ (c * (d ** e)))'],
  ['a * b // c % d', '((a * b) // c) % d'],
  ['a ** b ** c', '(a ** b) ** c'],
  ['-a.b | f ** c', '((-(a.b)) | f) ** c'],
  ['a is defined | bool', '(a is defined) | bool'],
  ['a is not in b.c and d', '(not (a is in(b.c))) and d'],
  ['a if b else c if d else e', 'a if b else (c if d else e)'],
  ['a.0[1, 2]', '(a[0])[(1, 2)]'],
  ["f('a' 'b', c=[1,],)", "f('ab', c=[1])"],
])('%s is read as %s', (text, explicit) => {
  expect(shapeOf(text)).toBe(shapeOf(explicit));
});

test('the if of a for loop filters its items', () => {
  expect(parseTemplate('{% for a in b if c %}{% endfor %}').body).toMatchObject([
    { items: { name: 'b' }, filter: { name: 'c' } },
  ]);
});

test.each([
  ['{{ a b }}', "expected the end of the expression, but found 'b'", 5],
  ['{{ [1 }}', "expected ',' or ']', but found '}'", 6],
  ["{{ 'a }}", 'a quote is never closed', 3],
  ['x{% if a %}', "'if' has no 'endif'", 4],
  ['{% for a in b %}{% endif %}', "the open 'for' awaits 'else' or 'endfor'", 19],
  ['{% switch a %}', "unknown tag 'switch'", 3],
  ['{% asyncEach a in b %}', "unknown tag 'asyncEach'", 3],
  ['#jinja2: trim: True\n', "no setting 'trim'", 0],
])('%j is refused with its cause and place', (text, cause, offset) => {
  expect(() => parseTemplate(text)).toThrow(
    expect.objectContaining({ message: expect.stringContaining(cause), offset }),
  );
});

test('any jumble of tokens parses or gives a syntax error within the text', () => {
  const words = '{{ }} {% %} {# #} - if else endif for in endfor set raw is not a 1 . , : | = ( ) [ ] { } * \' "'.split(
    ' ',
  );
  const isHandled = (parts) => {
    const text = parts.join(' ');
    try {
      return Array.isArray(parseTemplate(text).body);
    } catch (error) {
      return error instanceof TemplateSyntaxError && error.offset <= text.length;
    }
  };
  const jumble = fc
    .tuple(fc.constantFrom('{{', '{%'), fc.array(fc.constantFrom(...words)))
    .map((parts) => parts.flat());

  fc.assert(fc.property(jumble, isHandled), { seed: 1, numRuns: 3000 });
});
