import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { localHost, runModule } from '@tsible/core/testing';
import { expect, onTestFinished, test } from 'vitest';
import { getUrl } from './get-url.js';
import { uri } from './uri.js';
import { waitFor } from './wait-for.js';

/** Each request is given to the next of the handlers, and all further ones to the last. */
async function open(...handlers) {
  const directory = fs.mkdtempSync(join(tmpdir(), 'tsible-net-'));
  const requests = [];
  const server = createServer((request, response) =>
    (handlers[requests.push(request) - 1] ?? handlers.at(-1))(response),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = localHost({ directory, environment: { no_proxy: '*' } });
  onTestFinished(async () => {
    server.close().closeAllConnections();
    await host.close();
    fs.rmSync(directory, { recursive: true });
  });
  const { port } = server.address();
  const retries = [];
  const run = (module, params, more) =>
    runModule(module, { host, params, report: (event) => retries.push(event), ...more });
  return { url: `http://127.0.0.1:${port}/file`, port, requests, retries, directory, run };
}

const status = (code, headers) => (response) => response.writeHead(code, headers).end();
const text = (body) => (response) => response.end(body);
const cutShort = (response) => response.writeHead(200, { 'content-length': 9 }).write('part', () => response.destroy());

test('a download is tried again after a 503 and after a dropped connection, and each retry is reported', async () => {
  const { url, retries, directory, run } = await open(status(503), cutShort, text('whole'));

  await run(getUrl, { url, dest: 'file' });

  expect(fs.readFileSync(join(directory, 'file'), 'utf8')).toBe('whole');
  expect(retries.filter(({ kind }) => kind === 'retry')).toEqual([
    { kind: 'retry', attempt: 1, reason: 'HTTP Error 503: Service Unavailable', delayMs: 250 },
    { kind: 'retry', attempt: 2, reason: 'the connection was closed early', delayMs: 500 },
  ]);
});

test.each([
  [404, 1],
  [500, 4],
])('a download that gives %i is asked for %i times', async (code, count) => {
  const { url, requests, directory, run } = await open(status(code));

  await expect(run(getUrl, { url, dest: 'file' })).rejects.toMatchObject({ result: { status_code: code } });
  expect([requests.length, fs.readdirSync(directory)]).toEqual([count, []]);
});

test('uri never tries again', async () => {
  const { url, requests, run } = await open(status(503));
  await expect(run(uri, { url })).rejects.toMatchObject({ result: { status: 503 } });
  expect(requests.length).toBe(1);
});

test('a download that is too large for memory arrives whole, and is not asked for again', async () => {
  const content = randomBytes(9 * 1024 * 1024);
  const { url, requests, directory, run } = await open(text(content));
  const params = { url, dest: 'file', checksum: `sha256:${createHash('sha256').update(content).digest('hex')}` };

  const results = [await run(getUrl, params), await run(getUrl, params)];

  expect(fs.readFileSync(join(directory, 'file')).equals(content)).toBe(true);
  expect([results.map(({ changed }) => changed), requests.length]).toEqual([[true, false], 1]);
});

test('a password follows a redirect neither to another host name nor to another port', async () => {
  const other = await open(text(''));
  const { url, port, requests, run } = await open(
    status(302, { location: '/here' }),
    (response) => status(302, { location: `http://localhost:${port}/` })(response),
    status(302, { location: other.url }),
  );

  await run(getUrl, { url, dest: 'file', url_username: 'me', url_password: 'secret', force_basic_auth: true });

  const sent = [...requests, ...other.requests].map(({ headers }) => headers.authorization);
  expect(sent).toEqual(['Basic bWU6c2VjcmV0', 'Basic bWU6c2VjcmV0', undefined, undefined]);
});

test('a redirect that is not followed still gives its cookies', async () => {
  const { url, run } = await open(status(302, { location: '/home', 'set-cookie': ['a=1; Path=/', 'b=2; Path=/'] }));
  expect(await run(uri, { url, method: 'POST', status_code: 302 })).toMatchObject({
    cookies: { a: '1', b: '2' },
    cookies_string: 'a=1; b=2',
  });
});

test('a body that is not the gzip that it claims to be is not saved', async () => {
  const { url, directory, run } = await open((response) => response.setHeader('content-encoding', 'gzip').end('plain'));
  await expect(run(getUrl, { url, dest: 'file' })).rejects.toThrow('the gzip data is broken');
  expect(fs.readdirSync(directory)).toEqual([]);
});

test('a password in the URL is not in the result', async () => {
  const { url, run } = await open(text(''));
  const result = await run(getUrl, { url: url.replace('//', '//me:secret@'), dest: 'file' });
  expect(result.url).toBe(url.replace('//', '//me:********@'));
});

test('a header with a newline is refused before anything is sent', async () => {
  const { url, requests, run } = await open(text(''));
  await expect(run(uri, { url, headers: { 'X-Token': 'a\n' } })).rejects.toMatchObject({ code: 'header-invalid' });
  expect(requests).toEqual([]);
});

test("a response's headers do not become the task's outcome", async () => {
  const { url, run } = await open(status(200, { failed: 'yes', changed: 'yes', 'ansible-facts': 'x', etag: '1' }));
  const { failed, changed, ansible_facts, etag } = await run(uri, { url });
  expect([failed, changed, ansible_facts, etag]).toEqual([undefined, false, undefined, '1']);
});

test('an abort ends a request that has no answer', async () => {
  const abort = new AbortController();
  const { url, run } = await open(() => abort.abort(new Error('stopped')));
  await expect(run(getUrl, { url, dest: 'file' }, { signal: abort.signal })).rejects.toThrow('stopped');
});

test('a port is drained only when its connections are gone or excluded', async () => {
  const { port, run } = await open(text(''));
  const params = { port, state: 'drained', timeout: 0 };
  expect(await run(waitFor, params)).toMatchObject({ state: 'drained' });
  const client = connect(port, '127.0.0.1').on('error', () => {});
  await once(client, 'connect');

  await expect(run(waitFor, params)).rejects.toThrow(`Timeout when waiting for 127.0.0.1:${port} to drain`);
  expect(await run(waitFor, { ...params, exclude_hosts: ['127.0.0.1'] })).toMatchObject({ state: 'drained' });
});
