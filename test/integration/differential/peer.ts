import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { ANSIBLE_BIN } from '../../support/ansible.js';

/** The Python that Ansible is installed in. `ask` gives `{ value, hadFault }` or `{ error }`. */
export function startPeer() {
  const child = spawn(`${ANSIBLE_BIN}/python`, [fileURLToPath(new URL('peer.py', import.meta.url))], {
    env: { LANG: 'C.UTF-8', HOME: process.env.HOME },
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    async ask(...call) {
      child.stdin.write(`${JSON.stringify(call)}\n`);
      return JSON.parse((await lines.next()).value);
    },
    stop: () => child.stdin.end(),
  };
}
