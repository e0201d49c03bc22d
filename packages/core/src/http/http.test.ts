import { once } from 'node:events';
import { createServer } from 'node:http';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { CookieJar, controllerSender, isWithinOrigin, proxyFor } from './index.js';
import { ResponseReader } from './response.js';

async function getThroughProxy(scheme) {
  const server = createServer(({ url, headers }, response) =>
    response.end(`${url} ${headers.host} ${headers['proxy-authorization']}`),
  );
  server.on('connect', (_, socket) => socket.end('HTTP/1.1 403 Forbidden\r\n\r\n'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const env = { [`${scheme}_proxy`]: `http://u:p/#@127.0.0.1:${server.address().port}` };
  const options = { timeout: 10, validate_certs: true, use_proxy: true };
  const send = controllerSender({ env, signal: new AbortController().signal }, options);
  const response = await send({ url: new URL(`${scheme}://site.test/a?b`), method: 'GET', headers: {} });
  return text(response.body).finally(response.close);
}

test("a proxy is asked for the whole URL, with the proxy's own credentials", async () => {
  expect(await getThroughProxy('http')).toBe(`http://site.test/a?b site.test Basic ${btoa('u:p/#')}`);
});

test('a tunnel that the proxy refuses is an error that says so', async () => {
  await expect(getThroughProxy('https')).rejects.toThrow('Tunnel connection failed: 403 Forbidden');
});

test.each([
  [{ https_proxy: 'proxy.test:3128' }, 'http://proxy.test:3128/'],
  [{ HTTPS_PROXY: 'http://proxy.test', no_proxy: 'ample.test' }, 'http://proxy.test/'],
  [{ https_proxy: 'proxy.test', no_proxy: 'other,*' }, 'http://proxy.test/'],
  [{ https_proxy: 'proxy.test', NO_PROXY: 'other, .example.test' }, undefined],
  [{ https_proxy: 'proxy.test', no_proxy: 'example.test:443' }, undefined],
  [{ https_proxy: 'proxy.test', no_proxy: '*' }, undefined],
  [{ http_proxy: 'proxy.test' }, undefined],
])('the environment %j picks the proxy %s', (env, proxy) => {
  expect(proxyFor(new URL('https://www.example.test/'), env)?.href).toBe(proxy);
});

test.each([
  ['http://a.test/x', 'http://a.test:80/y', true],
  ['http://a.test/', 'https://a.test/', true],
  ['https://a.test/', 'http://a.test/', false],
  ['https://a.test/', 'https://a.test:8443/', false],
  ['http://a.test:8080/', 'https://a.test/', false],
  ['https://a.test/', 'https://b.a.test/', false],
])('credentials for %s go to %s: %s', (home, url, isSent) => {
  expect(isWithinOrigin(new URL(home), new URL(url))).toBe(isSent);
});

test('a cookie goes only to the hosts, paths and scheme that it was set for', () => {
  const jar = new CookieJar();
  const set = [
    'own=1',
    'wide=2; Domain=shop.test; Path=/',
    'safe=3; Secure',
    'top=4; Domain=test',
    'x=5; Domain=b.test',
  ];
  for (const header of set) jar.store(header, new URL('https://www.shop.test/app/login'));

  const urls = [
    'https://www.shop.test/app/a',
    'http://www.shop.test/app',
    'https://www.shop.test/apple',
    'https://a.www.shop.test/app',
    'https://b.test/',
  ];

  expect(urls.map((url) => jar.headerFor(new URL(url)))).toEqual([
    'own=1; safe=3; wide=2',
    'own=1; wide=2',
    'wide=2',
    'wide=2',
    '',
  ]);
});

test('a response is read the same however it is cut into packets, and fails if its end is missing', async () => {
  const whole =
    'HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\nTransfer-Encoding: chunked\r\n\r\n2\r\nab\r\n3;x\r\nc\nd\r\n0';
  const read = async (packets) => {
    const source = Readable.from(packets.map((packet) => Buffer.from(packet)));
    return text((await new ResponseReader(source[Symbol.asyncIterator]()).read('GET')).body);
  };
  const property = fc.asyncProperty(fc.array(fc.nat(whole.length)), async (cuts) => {
    const ends = [...cuts.sort((a, b) => a - b), whole.length];
    expect(await read(ends.map((end, at) => whole.slice(ends[at - 1] ?? 0, end)))).toBe('abc\nd');
  });

  await fc.assert(property, { seed: 1, numRuns: 200 });
  await expect(read([whole.slice(0, -1)])).rejects.toThrow('closed early');
});
