// A thread that computes one password hash. It is JavaScript because Node loads it by its path, also in tests.
import { hash } from 'node:crypto';
import { parentPort, workerData } from 'node:worker_threads';

const ALPHABET = './0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';

/** SHA-crypt, by Ulrich Drepper's specification. `unixcrypt` on npm is wrong for passwords of 32 or 64 bytes. */
function shaCrypt(password, setting) {
  const [, id, rounds = 5000, saltText] = /^\$([56])\$(?:rounds=(\d+)\$)?(.*)$/.exec(setting);
  const digest = (...parts) => hash(id === '5' ? 'sha256' : 'sha512', Buffer.concat(parts), 'buffer');
  const [key, salt, nothing] = [Buffer.from(password), Buffer.from(saltText), Buffer.alloc(0)];
  const alternate = digest(key, salt, key);
  const lengthBits = [...key.length.toString(2).replace(/^0/, '')]
    .reverse()
    .map((bit) => (bit === '1' ? alternate : key));
  let sum = digest(key, salt, Buffer.alloc(key.length, alternate), ...lengthBits);
  const p = Buffer.alloc(key.length, digest(Buffer.alloc(key.length ** 2, password)));
  const s = Buffer.alloc(salt.length, digest(...Array(16 + sum[0]).fill(salt)));
  for (let round = 0; round < Number(rounds); round++) {
    sum = digest(round % 2 ? p : sum, round % 3 ? s : nothing, round % 7 ? p : nothing, round % 2 ? sum : p);
  }
  return `${setting}$${encode(sum)}`;
}

/** Takes one byte from each third of the digest, starting in another third each time, and then the bytes left over. */
function encode(sum) {
  const third = Math.floor(sum.length / 3);
  const turn = sum.length === 64 ? 1 : 2;
  const triples = Array.from({ length: third }, (_, at) =>
    [2, 1, 0].map((place) => sum[at + third * ((place + at * turn) % 3)]),
  );
  const number = [...triples.flat(), ...sum.subarray(3 * third)].reduceRight(
    (total, byte) => (total << 8n) | BigInt(byte),
    0n,
  );
  return Array.from(
    { length: Math.ceil((sum.length * 8) / 6) },
    (_, at) => ALPHABET[(number >> BigInt(6 * at)) & 63n],
  ).join('');
}

const { password, setting } = workerData;
const crypt = setting.startsWith('$2') ? (await import('bcryptjs')).hashSync : shaCrypt;
parentPort.postMessage(crypt(password, setting));
