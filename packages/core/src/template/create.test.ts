import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { Position, TsibleError } from '../errors/index.js';
import { Dict, Expression, LazyDict, repr, ScopeView, Template } from '../values/index.js';
import { arg, builtinPlugins, createTemplar, defineAsyncLookup, defineFilter } from './index.js';

const scopeOf = (variables) => {
  const entries = new Map(Object.entries(variables));
  return { get: (name) => entries.get(name), names: () => entries.keys() };
};

function setUp(variables = {}, { plugins, ...overrides } = {}) {
  const warnings = [];
  const environment = {
    cwd: tmpdir(),
    env: {},
    signal: new AbortController().signal,
    readFile: readFileSync,
    isProjectText: () => false,
    setting: () => undefined,
    warn: (message) => warnings.push(message),
    ...overrides,
  };
  const templar = createTemplar(environment, plugins);
  const context = { scope: scopeOf(variables), searchPath: [] };
  return {
    warnings,
    render: (text) => templar.render(new Template(text), context),
    holds: (text) => templar.test(new Expression(text), context),
    renderFile(text) {
      const folder = mkdtempSync(join(tmpdir(), 'tsible-'));
      onTestFinished(() => rmSync(folder, { recursive: true }));
      const path = join(folder, 't.j2');
      writeFileSync(path, text);
      return templar.renderFile(path, context);
    },
  };
}

function countingLookup() {
  const calls = [];
  const lookup = defineAsyncLookup({
    name: 'my.own.count',
    term: arg.str(),
    run: async (terms) => [calls.push(...terms)],
  });
  const builtin = builtinPlugins();
  return { calls, plugins: { ...builtin, lookups: builtin.lookups.with([lookup]) } };
}

test('a large plain list is handed on as it is, and is scanned only once', async () => {
  let reads = 0;
  const counting = {
    get: (list, key) => {
      reads += key === '500' ? 1 : 0;
      return list[key];
    },
  };
  const hosts = new Proxy(
    Array.from({ length: 1000 }, (_, index) => `h${index}`),
    counting,
  );
  const { render } = setUp({ groups: Dict.from({ all: hosts }) });

  for (let host = 0; host < 5; host++) expect((await render('{{ groups.all }}')) === hosts).toBe(true);

  expect(reads).toBe(1);
});

test("one host's variables are read without listing the hosts, and render in that host's scope", async () => {
  const view = new ScopeView(scopeOf({ name: 'web', greeting: new Template('I am {{ name }}') }));
  const hostvars = new LazyDict({ has: () => true, get: () => view, keys: () => expect.unreachable() });
  const { render } = setUp({ hostvars, name: 'db' });

  expect(await render('{% set seen = [] %}{{ seen.append(hostvars.web.greeting) }}{{ seen }}')).toEqual(['I am web']);
});

test('a template that changes a variable leaves the original alone', async () => {
  const data = Dict.from({ list: [1] });
  const { render } = setUp({ data });

  expect(repr(await render('{{ data.list.append(2) }}{{ data.update(more=3) }}{{ data }}'))).toBe(
    "{'list': [1, 2], 'more': 3}",
  );
  expect(repr(data)).toBe("{'list': [1]}");
});

test('a macro can count in a dict that it is given, as kubespray numbers its certificate names', async () => {
  const macro = '{% macro step(c) %}{{ c.update(n=c.n + 1) }}{% endmacro %}';

  expect(await setUp().render(`${macro}{% set c = {'n': 0} %}{{ step(c) }}{{ step(c) }}{{ c.n }}`)).toBe(2);
});

test('each call of an async lookup runs once, however often the render starts again', async () => {
  const { calls, plugins } = countingLookup();
  const { render } = setUp({ text: '[0]' }, { plugins });

  const result = await render(
    "{% set l = [lookup('count', 'a')] %}{{ l.append(q('my.own.count', 'a')) }}{{ text + l }}",
  );

  expect(result).toEqual([0, 1, [2]]);
  expect(calls).toEqual(['a', 'a']);
});

test('a random choice made before a lookup is the same after it', async () => {
  const { calls, plugins } = countingLookup();

  const chosen = await setUp({}, { plugins }).render(
    "{% set n = (10 ** 15) | random | string %}{{ lookup('count', n) and n }}",
  );

  expect(calls).toEqual([chosen]);
});

test('an abort ends a render that waits for a command', async () => {
  const controller = new AbortController();
  const rendering = setUp({}, { signal: controller.signal }).render(
    "{{ lookup('pipe', 'exec tail -f /dev/null', errors='ignore') }}",
  );

  controller.abort(new Error('stopped'));

  await expect(rendering).rejects.toThrow('stopped');
});

test("a filter of one's own replaces the built-in one of that short name", async () => {
  const upper = defineFilter({
    name: 'my.own.upper',
    input: arg.str(),
    args: { end: arg.str('!') },
    apply: (text, { end }) => text + end,
  });
  const builtin = builtinPlugins();
  const { render } = setUp({}, { plugins: { ...builtin, filters: builtin.filters.with([upper]) } });

  expect(await render("{{ ['a' | upper, 'a' | ansible.builtin.upper] }}")).toEqual(['a!', 'A']);
});

test.each([
  '{{ output }}',
  'true and {{ output }}',
  '{{ [output] }} == 1',
  '{{ wrapped }}',
  '{% set x %}{{ output }} {% endset %}{{ x }}',
])('the condition %s refuses to run text from a host', async (condition) => {
  const { calls, plugins } = countingLookup();
  const { holds } = setUp({ output: "lookup('count', 'x')", wrapped: new Template('({{ output }})') }, { plugins });

  await expect(holds(condition)).rejects.toMatchObject({ code: 'untrusted-expression' });
  expect(calls).toEqual([]);
});

test('text that looks like data stays text wherever that works', async () => {
  const { render, warnings } = setUp({ text: '{"a": 1}' });

  expect(await render('{{ [text | length, text.a is defined] }}')).toEqual([8, false]);
  expect(warnings).toEqual([]);
});

test.each([
  ['{{ text.a }}', 1, /Text is used as a list or dict/],
  ['{{ {} | failed }}', false, /Write 'is failed'/],
  ["{{ '2' | version_compare('1', '>') }}", true, /Write 'is version'/],
  ["{{ {'a': 1}.has_key('a') }}", true, /has_key/],
  ["{{ {'a': 1}.iteritems() }}", [['a', 1]], /Use items/],
  ['{{ range(2) }}', [0, 1], /range/],
])('the legacy form %s runs, with a warning', async (template, result, warning) => {
  const { render, warnings } = setUp({ text: '{"a": 1}' });

  expect(await render(template)).toEqual(result);
  expect(warnings).toEqual([expect.stringMatching(warning)]);
});

test('set filters keep the order of their input', async () => {
  const { render } = setUp({ a: [...'hgfedcba'] });

  expect(await render("{{ [a | difference('c'), a | intersect('abh'), 'zh' | union(a)] | map('join') }}")).toEqual([
    'hgfedba',
    'hba',
    'zhgfedcba',
  ]);
});

test('bcrypt gives the same hash as the crypt of the C library', async () => {
  const hash = await setUp().render(
    "{{ 'U*U' | password_hash('bcrypt', 'CCCCCCCCCCCCCCCCCCCCC.', rounds=5, ident='2a') }}",
  );

  expect(hash).toBe('$2a$05$CCCCCCCCCCCCCCCCCCCCC.E5YPO9kmyuRGyh0XouQYb4YMJKvyOeW');
});

test.each([
  ['{{ usre }}', 'undefined', "Did you mean 'user'?"],
  ['{{ user.nmae }}', 'undefined', "Did you mean 'name'?"],
  ["{{ lookup('vars', 'usre') }}", 'undefined', "Did you mean 'user'?"],
  ['{{ 1 | strng }}', 'unknown-filter', "Did you mean 'string'?"],
  ['{{ 1 is defiend }}', 'unknown-test', "Did you mean 'defined'?"],
  ["{{ lookup('evn') }}", 'unknown-lookup', "Did you mean 'env'?"],
  ['{{ 1 | to_json(indnet=2) }}', 'bad-argument', "Did you mean 'indent'?"],
])('%s suggests the nearest name', async (template, code, hint) => {
  const error = await setUp({ user: Dict.from({ name: 'al' }) })
    .render(template)
    .catch((fault) => fault);

  expect([error.code, error.hint]).toEqual([code, hint]);
});

test.each([
  ['one\r\n{% for n in [1] %}\r\n  {{ n + "a" }}{% endfor %}', 3, 8],
  ['#jinja2: lstrip_blocks: True\n\n{{ missing }}', 3, 4],
  ['{% macro m() %}\n{{ 1 | round("x") }}{% endmacro %}\n{{ m() }}', 2, 8],
  ['\n{% if true %}\nnever closed', 2, 4],
])('a fault in the file %j is placed at its line and column', async (text, line, column) => {
  const error = await setUp()
    .renderFile(text)
    .catch((fault) => fault);

  expect(error.position.locate()).toMatchObject({ file: expect.stringMatching(/t\.j2$/), line, column });
});

test("a fault in a variable's own template is placed at that variable", async () => {
  const position = new Position({ path: 'vars.yml', text: 'a: 1\nb: x' }, 8);

  const error = await setUp({ b: new Template('{{ 1 / 0 }}', position) })
    .render('{{ b }}')
    .catch((fault) => fault);

  expect(String(error.position)).toBe('vars.yml:2:4');
});

test.each([
  `{{ ${'('.repeat(20_000)}1${')'.repeat(20_000)} }}`,
  '{% set l = [] %}{{ l.append(l) }}{{ l }}',
  "{{ 'a' * 10 ** 10 }}",
  '{{ [0] * 10 ** 10 }}',
  '{{ range(10 ** 12) | list }}',
  '{{ 9 ** (9 ** 9) }}',
  "{{ '%c' % 9999999 }}",
])('a template that asks too much (%#) fails cleanly', async (template) => {
  await expect(setUp().render(template)).rejects.toBeInstanceOf(TsibleError);
});

test('no filter or test meets an unforeseen fault, whatever it is given', async () => {
  const { render } = setUp({}, { parseYaml: () => [], encrypt: () => '' });
  const { filters, tests } = builtinPlugins();
  const callable = (table, joint) =>
    table.all.map(({ name }) => `${joint} ${name}`).filter((call) => !call.endsWith('password_hash'));
  const call = fc.constantFrom(...callable(filters, '|'), ...callable(tests, 'is'));
  const value = fc.constantFrom(
    'none',
    '0',
    '-1',
    '3',
    '1.5',
    "''",
    "'a'",
    "'%'",
    "'::1/64'",
    '[]',
    "[1, 'a']",
    '[[1, 2]]',
    "{'a': {}}",
    'omit',
    'missing',
    'true',
  );
  const foreseen = async (input, plugin, args) => {
    const outcome = await render(`{{ (${input}) ${plugin}(${args.join(', ')}) }}`).catch((fault) => fault);
    return outcome?.code !== 'template-failed';
  };

  await fc.assert(fc.asyncProperty(value, call, fc.array(value, { maxLength: 2 }), foreseen), {
    seed: 1,
    numRuns: 3000,
  });
});
