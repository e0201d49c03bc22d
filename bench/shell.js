import { once } from 'node:events';
import { promisify } from 'node:util';
import ssh2 from 'ssh2';

/** A bare shell on a lab host. `run` resolves to what a line printed, and rejects if it failed. */
export async function openShell(address, privateKey, program = 'sh') {
  const client = new ssh2.Client();
  await once(client.connect({ host: address, username: 'deploy', privateKey }).setNoDelay(true), 'ready');
  const stream = await promisify(client.exec).call(client, `exec ${program}`);
  let output = '';
  let waiting;
  stream.setEncoding('utf8').on('data', (text) => {
    output += text;
    const [, printed, rc] = /^(.*)@end (\d+)\n$/s.exec(output) ?? [];
    if (rc === undefined) return;
    output = '';
    if (rc === '0') waiting.resolve(printed);
    else waiting.reject(new Error(`a command on ${address} ended with the code ${rc}.`));
  });
  stream.on('close', () => waiting?.reject(new Error(`the shell on ${address} ended.`)));
  return {
    run: (line) =>
      new Promise((resolve, reject) => {
        waiting = { resolve, reject };
        stream.write(`${line}; echo "@end $?"\n`);
      }),
    close: () => client.end(),
  };
}
