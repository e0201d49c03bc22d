// Applies the changes that a plan reports to a host's state, to give the state that the plan foresees.
import { AGEING } from './states.js';

const FILE_FIELDS = ['type', 'mode', 'target'];

/** `checksums` are the planned files' by path. `real` is the state after the run. */
export function foresee(before, changes, { checksums, real }) {
  const state = new Map(before);
  const ofKinds = (...kinds) => changes.filter(({ kind }) => kinds.includes(kind));
  for (const change of ofKinds('user', 'group')) applyToAccount(state, change, real);
  const idOf = (kind, field, name) => Number(state.get(`${kind} ${name}`)?.[field] ?? name);
  for (const change of ofKinds('file')) applyToFile(state, change, { idOf, checksums });
  return state;
}

function valuesOf({ fields }) {
  return Object.fromEntries(fields.map(({ name, after }) => [name, after]));
}

/** What the report leaves out on purpose is taken from `real`: the ageing of a new user, and the hash itself. */
function applyToAccount(state, change, real) {
  const key = `${change.kind} ${change.name}`;
  if (change.action === 'remove') return state.delete(key);
  const ageing = Object.fromEntries(AGEING.map((name) => [name, real.get(key)?.[name]]));
  const old = state.get(key) ?? (change.kind === 'user' ? { comment: '', ...ageing } : { members: '' });
  const values = change.fields.map(({ name, after = AGEING.includes(name) ? '-1' : '' }) => {
    const hash = real.get(key)?.password;
    return [name, name === 'password' && after === wordsFor(hash, old.password) ? hash : after];
  });
  return state.set(key, { ...old, ...Object.fromEntries(values) });
}

/** How a plan speaks of a hash. */
function wordsFor(hash = '', old = '') {
  if (hash === '') return 'none';
  const word = hash.replace('!', '') === old.replace('!', '') ? 'set' : 'new';
  return hash.startsWith('!') ? `${word}, locked` : word;
}

function applyToFile(state, change, { idOf, checksums }) {
  const { name: path, action, checksum, diffOmitted } = change;
  const values = valuesOf(change);
  if (action === 'remove' || values.type !== undefined)
    for (const key of state.keys()) if (key.startsWith(`${path}/`) && values.type !== 'directory') state.delete(key);
  if (action === 'remove') return state.delete(path);
  const entry = { ...state.get(path) };
  for (const field of FILE_FIELDS) if (field in values) entry[field] = values[field];
  if (values.owner !== undefined) entry.uid = idOf('user', 'uid', values.owner);
  if (values.group !== undefined) entry.gid = idOf('group', 'gid', values.group);
  entry.checksum = checksum ?? (diffOmitted || 'copy of' in values ? checksums?.[path] : entry.checksum);
  const { type, uid, gid, mode, target } = entry;
  const own = { file: { mode, checksum: entry.checksum }, directory: { mode }, link: { target } };
  return state.set(path, { type, uid, gid, ...own[type] });
}
