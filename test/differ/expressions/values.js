// The operands of generated expressions, as Jinja source, by the type that a signature names.
import fc from 'fast-check';
import { listOf, oneOf, weighted } from '../arbitraries.js';

/** The play's variables, as YAML. Ansible wraps these in classes of its own, which a literal does not get. */
export const VARIABLES = String.raw`
word: Grüße
lines: "one\n\n  two\tthree\r\nfour\n"
port: 8080
ratio: 0.25
nothing: null
day: 2024-02-29
moment: 2021-03-04 05:06:07.250
indirect: "{{ port + 1 }}"
names: [web2, Web1, db, web10, db]
ports: [443, 80, "{{ port }}"]
settings: {b: 1, a: {x: [1, 2], y: null}, C: "{{ word }}"}
users:
  - {name: bo, id: 2, groups: [adm, dev], active: true}
  - {name: Al, id: 1, groups: [], active: false}
  - {name: bo, id: 3, groups: [dev]}
`;

const quoted = (text) => (text.includes("'") ? `"${text}"` : `'${text}'`);
const words = (text) => text.split(/\s+/).map(quoted);
const texts = (...all) => all.map(quoted);
const list = (item, least = 0, most = 4) => listOf(oneOf(item), least, most).map((items) => `[${items.join(', ')}]`);
const dict = (key, item) =>
  listOf(fc.tuple(oneOf(key), item), 0, 3).map((pairs) => `{ ${pairs.map((pair) => pair.join(': ')).join(', ')} }`);

const PIECES = [...`abzAZ019 -_.,:/=&<>#%+'éßİǆ日😀`, ' ', 'ab', 'the ', '\t', '\n', '\u00a0'];
const text = weighted(
  [5, listOf(oneOf(PIECES), 0, 8).map((pieces) => quoted(pieces.join('')))],
  [
    3,
    texts('', 'a', 'abc', 'Hello World', ' padded ', 'a,b,,c', "it's", 'say "hi"', 'yes', 'None', '12', '1.50', 'a\\b'),
  ],
  [
    2,
    ['word', 'lines', quoted('The quick-witted brown fox, <b>jumping</b> over www.example.com &amp; me@example.org.')],
  ],
);
const count = ['0', '1', '1', '2', '2', '3', '4', '7', '10'];
const HUGE = ['9007199254740993', '18446744073709551616', '-123456789012345678901234567890'];
const int = weighted(
  [5, fc.integer({ min: -20, max: 300 }).map(String)],
  [3, ['0', '1', 'port', 'indirect', '1048576']],
  [1, HUGE],
);
const float = weighted(
  [3, fc.integer({ min: -9999, max: 99999 }).map((thousandths) => (thousandths / 1000).toFixed(3))],
  [3, ['0.0', '-0.0', '1.0', '0.5', '2.5', '0.1', '1e16', '1.5e-7', '1e300', 'ratio']],
);
const number = fc.oneof(int, float);
const bool = ['true', 'false'];
const key = words('a b c C x name id');
const scalar = weighted([4, text], [3, int], [1, float], [1, bool], [1, 'none']);
const nested = weighted([6, scalar], [1, list(scalar)], [1, dict(key, scalar)]);
const record = fc
  .tuple(oneOf(words('al Al bo é')), oneOf(count), list(key, 0, 2))
  .map(([name, id, groups]) => `{ 'name': ${name}, 'id': ${id}, 'groups': ${groups} }`);
const path = words(
  `/ /etc/passwd /etc/ /dev/null /bin/sh a/b.tar.gz .bashrc ../x//y/./z /a/../b //a ~ ~/x $HOME/x hosts /proc C:\\x\\y.z \\\\h\\s\\f`,
);
const ipv4 = words(
  '192.0.2.1 10.1.2.3/8 192.168.0.0/24 8.8.8.8/32 10.0.0.1/31 10.0.0.2/30 127.0.0.1 224.0.0.1 10.0.0.255/255.255.255.0',
);
const ipv6 = words('::1 2001:db8::1/64 2001:db8::/126 fe80::1 ::ffff:192.0.2.1 2606:4700:0:0::1111');

/** `count` and the types after it are only ever literals: a large one would keep a tool busy for hours. */
export const VALUES = {
  any: weighted([6, nested], [1, ['names', 'settings', 'users', 'day', 'moment', "(1, 'a')"]]),
  scalar,
  text,
  int,
  float,
  number,
  bool,
  list: weighted([5, list(nested)], [1, ['names', 'ports', 'users', '(2, 1)']]),
  texts: weighted([4, list(text)], [1, 'names']),
  numbers: weighted([2, list(number)], [2, list(count)], [1, 'ports']),
  records: weighted([3, list(record)], [1, 'users']),
  pairs: list(fc.tuple(oneOf(key), scalar).map(([name, value]) => `[${name}, ${value}]`)),
  items: list(fc.tuple(oneOf(key), nested).map(([name, value]) => `{ 'key': ${name}, 'value': ${value} }`)),
  dict: weighted(
    [6, dict(key, nested)],
    [1, dict(['1', '10', '9', 'true', 'none', "'a'", '1.5'], scalar)],
    [1, 'settings'],
  ),
  date: ['day', 'moment', 'moment'],
  duration: ['(moment - moment.replace(day=1, hour=9))', '(day - day.replace(year=2020))'],
  bytes: ['word.encode()', "'ab'.encode()"],
  path,
  paths: list(path, 1, 3),
  ip: [...ipv4, ...ipv6, '3232235777'],
  ipv4,
  ipv6,
  ips: list([...ipv4, ...ipv6]),
  json: texts('{"b": 1, "a": [1.0, null, true]}', '[]', '"é"', '1e3', 'NaN', ' 12345678901234567890 ', '{"a": 1,}'),
  yaml: texts(
    'a: 1\nb: [yes, 010, 1_000, 1:30, ~]',
    '- x\n- {y: 1.e+3}',
    '',
    '2020-01-02',
    'a: &x 1\nb: *x',
    '1\n---\n2',
    'a: b: c',
  ),
  base64: words('YWJj w6k= YQ== YQ Pz8- Pz8/ YQBiAA=='),
  numeral: [...words('0 12 -7 +3 1_000 0x1F 0b11 010 1.9 1e3 .5 inf nan ٣ 1,5 abc'), "' 4 '"],
  truth: words('yes No ON off true False 1 0 y t maybe'),
  url: words(
    'https://u:p@Example.com:8443/a/b;c?x=1&y=%20#top http://[::1]/ file:///etc urn:isbn:1 //host/x mailto:a@b.c a%2Fb+c%C3%A9',
  ),
  version: [...words('1.0 1.0.0 1.2.3 1.10 2.0b1 1.2.3-rc.1 1.0.post1 v2 2.4.6-1ubuntu2'), '1.5', '2'],
  result: dict(words('failed changed skipped unreachable finished started rc'), oneOf([...bool, '0', '1', 'none'])),
  size: [...words('1K 1.5M 10MB 2Gb 0 12 .5k 1kilobyte'), "'3 GB'"],
  mac: words('00:1A:2b:3c:4d:5e 001a.2b3c.4d5e 00-1A-2B-3C-4D-5E 001A2B3C4D5E'),

  count,
  index: ['0', '0', '1', '2', '-1', '-2', '5'],
  few: list(scalar, 0, 3),
  key,
  field: words('name id groups.0 groups active'),
  letter: [...words('a b , . - / é 0 ab'), "' '", "'\n'"],
  fill: words('* 0 é 😀'),
  pattern: words(
    String.raw`a . ^ $ \w+ \s* \d [a-z]+ (a)(b)? (?P<n>\w)(\w*) a|é ^(.*)$ \b [^,]* (?i)A x* \W (?<=a). .{2}`,
  ),
  replacement: ["''", ...words(String.raw`- \0 \1 \g<0> \g<n> \\ \n $& é`)],
  percent: words('%s %r %5s| %-5s| %d %05d %+.2f %x %#o %e %g %c %.1s %%%s %i'),
  braces: words('{} {0} {!r} {:>6} {:*^7} {:05d} {:,} {:.2f} {:e} {:x} {:#b} {:+} {:.1%} {:10.3} {:_} {0}{0} {:g}'),
  dateFormat: [...words('%Y-%m-%d %H:%M:%S %j/%U/%W/%V %a%b%e %I%p %-d.%y %s %z%Z %% %D'), "'%A, %B %d'"],
  dateText: texts('2020-02-29 23:59:01', '1999-1-2 3:4:5', '2021-02-30 00:00:00'),
  encoding: words('utf-8 utf-16-le latin-1 ascii UTF8'),
  translation: ["{ 97: 'xy', 233: none }", '{ 32: 95 }'],
  smallNetwork: words('10.0.0.0/30 10.0.0.8/29 10.0.0.1 2001:db8::/126'),
};

export const LITERAL_TYPES = Object.keys(VALUES).slice(Object.keys(VALUES).indexOf('count'));

const SMALL_AND_ODD = [
  "''",
  "'2'",
  "'é'",
  'none',
  'nothing',
  'true',
  'false',
  '0',
  '-1',
  '2.0',
  '1.5',
  '[]',
  '{}',
  '[[]]',
  '[none]',
  "[1, 'a']",
  "{ 'a': {} }",
  '()',
  'missing',
  'settings.missing',
  '[missing]',
];

/** What stands in for an operand of any type, now and then. */
export const oddValue = (type) =>
  oneOf(LITERAL_TYPES.includes(type) ? SMALL_AND_ODD : [...SMALL_AND_ODD, HUGE[1], 'day', 'omit']);
