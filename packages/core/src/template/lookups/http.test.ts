import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { get, proxyFor } from './http.js';

async function startProxy() {
  const server = createServer(({ url, headers }, response) =>
    response.end(`${url} ${headers.host} ${headers['proxy-authorization']}`),
  );
  server.on('connect', (_, socket) => socket.end('HTTP/1.1 403 Forbidden\r\n\r\n'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  const address = `127.0.0.1:${server.address().port}`;
  return { address, proxy: new URL(`http://u:p@${address}`) };
}

test("a proxy is asked for the whole URL, with the proxy's own credentials", async () => {
  const { address, proxy } = await startProxy();

  const response = await get(new URL(`http://${address}/a?b`), {}, proxy);

  expect(await text(response)).toBe(`http://${address}/a?b ${address} Basic dTpw`);
});

test('a tunnel that the proxy refuses is an error that says so', async () => {
  const { address, proxy } = await startProxy();

  await expect(get(new URL(`https://${address}/`), {}, proxy)).rejects.toThrow('the proxy answered 403');
});

test.each([
  [{ https_proxy: 'proxy.test:3128' }, 'http://proxy.test:3128/'],
  [{ HTTPS_PROXY: 'http://proxy.test', no_proxy: 'ample.test' }, 'http://proxy.test/'],
  [{ https_proxy: 'proxy.test', NO_PROXY: 'other, .example.test' }, undefined],
  [{ http_proxy: 'proxy.test' }, undefined],
])('the environment %j picks the proxy %s', (env, proxy) => {
  expect(proxyFor(new URL('https://www.example.test/'), env)?.href).toBe(proxy);
});
