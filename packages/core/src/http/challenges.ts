import { createHash, randomBytes } from 'node:crypto';
import { basicAuthorization, type Login } from './credentials.js';
import type { HttpRequest, ResponseHead } from './message.js';
import { targetOf } from './url.js';

interface Challenge {
  readonly scheme: string;
  readonly parameters: Map<string, string>;
}

const DIGEST_HASHES = new Map([
  ['MD5', 'md5'],
  ['SHA', 'sha1'],
  ['SHA-256', 'sha256'],
]);

/** The `Authorization` that answers a 401, if the server offers Digest or Basic. Digest wins, since it hides the password. */
export function answerChallenge(response: ResponseHead, request: HttpRequest, login: Login): string | undefined {
  const challenges = response.status === 401 ? challengesOf(response) : [];
  const digests = challenges.flatMap(({ scheme, parameters }) =>
    scheme === 'digest' ? (digestAuthorization(parameters, request, login) ?? []) : [],
  );
  const offersBasic = challenges.some(({ scheme }) => scheme === 'basic');
  return digests[0] ?? (offersBasic ? basicAuthorization(login.user, login.password) : undefined);
}

function challengesOf({ headers }: ResponseHead): Challenge[] {
  const challenges: Challenge[] = [];
  const text = headers.get('www-authenticate')?.join(', ') ?? '';
  for (const [, name = '', quoted, bare] of text.matchAll(/([\w-]+)(?:\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*)))?/g)) {
    const value = quoted?.replace(/\\(.)/g, '$1') ?? bare;
    if (value === undefined) challenges.push({ scheme: name.toLowerCase(), parameters: new Map() });
    else challenges.at(-1)?.parameters.set(name.toLowerCase(), value);
  }
  return challenges;
}

/** RFC 7616, with `qop=auth` or no `qop`. */
function digestAuthorization(
  challenge: Challenge['parameters'],
  { url, method }: HttpRequest,
  { user, password }: Login,
): string | undefined {
  const { realm = '', nonce, opaque, qop, algorithm = 'MD5' } = Object.fromEntries(challenge);
  const hashName = DIGEST_HASHES.get(algorithm.toUpperCase());
  if (hashName === undefined || nonce === undefined || qop?.split(/\s*,\s*/).includes('auth') === false)
    return undefined;
  const hash = (...parts: string[]): string => createHash(hashName).update(parts.join(':'), 'latin1').digest('hex');
  const [username = '', secret = ''] = [user, password].map((text) => Buffer.from(text).toString('latin1'));
  const [uri, count] = [targetOf(url), '00000001'];
  const cnonce = qop === undefined ? undefined : randomBytes(8).toString('hex');
  const session = cnonce === undefined ? [] : [count, cnonce, 'auth'];
  const response = hash(hash(username, realm, secret), nonce, ...session, hash(method, uri));
  const fields = Object.entries({ username, realm, nonce, uri, response, opaque, algorithm, cnonce }).flatMap(
    ([name, value]) => (value === undefined ? [] : `${name}="${value.replace(/["\\]/g, '\\$&')}"`),
  );
  return `Digest ${[...fields, ...(cnonce === undefined ? [] : ['qop=auth', `nc=${count}`])].join(', ')}`;
}
