// A thread that computes one password hash. It is JavaScript because Node loads it by its path, also in tests.
import { parentPort, workerData } from 'node:worker_threads';

const { password, setting } = workerData;
const hash = setting.startsWith('$2') ? (await import('bcryptjs')).hashSync : (await import('unixcrypt')).encrypt;
parentPort.postMessage(hash(password, setting));
