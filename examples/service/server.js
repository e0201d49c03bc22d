// Runs a playbook for each request, and streams its events back as JSON lines. It has no login, so it listens on loopback only.
//   node server.js INVENTORY [PORT]
//   curl -N localhost:8080/runs -H 'content-type: application/json' -d '{"message": "hello"}'
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { runPlaybook } from 'tsible';

const [inventory, port = 8080] = process.argv.slice(2);

const playbook = [
  {
    hosts: 'all',
    gather_facts: false,
    tasks: [{ name: 'Say it', command: { argv: ['echo', '{{ message }}'], expand_argument_vars: false } }],
  },
];

async function* lines(run) {
  for await (const event of run) yield `${JSON.stringify(event)}\n`;
}

async function serve(request, response) {
  if (request.method !== 'POST' || request.url !== '/runs') return response.writeHead(404).end();
  // A page in a browser cannot send this type to another site.
  if (request.headers['content-type'] !== 'application/json') return response.writeHead(415).end();
  const message = (await json(request).catch(() => null))?.message;
  if (typeof message !== 'string') return response.writeHead(400).end('Send {"message": "..."}.\n');

  const stop = new AbortController();
  response.on('close', () => stop.abort());
  // Only the one variable is passed on: others, such as ansible_host, would steer the run.
  const run = runPlaybook({ playbook, inventory, extraVars: { message }, signal: stop.signal, keepResults: false });
  response.writeHead(200, { 'content-type': 'application/jsonl' });
  await pipeline(lines(run), response).catch((error) => console.error(error.message));
}

const server = createServer(serve).listen(Number(port), '127.0.0.1', () => {
  console.log(`Listening on http://127.0.0.1:${server.address().port}`);
});
