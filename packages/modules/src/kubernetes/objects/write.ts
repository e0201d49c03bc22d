import { Dict, ModuleError } from '@tsible/core/module';
import { type ApiClient, bodyOf, type Call, type Reply } from '../api/client.js';
import { textAt, valueAt, withoutField } from '../fields.js';
import type { K8sContext } from '../params.js';
import { isSame, ownsTheSame } from './compare.js';
import { plan, VERSION } from './plan.js';
import { droppedStringData, withRemovals } from './string-data.js';
import type { Change, Target } from './target.js';

/** How often an object is read again because someone else has written it meanwhile. */
export const MAX_READS = 5;

/** Brings one object to its manifest. Whether that is a change is settled before the write, whose reply may be lost. */
export async function write(context: K8sContext, api: ApiClient, target: Target): Promise<Change> {
  if (target.path === undefined && (context.params.apply || context.params.state === 'patched'))
    throw new ModuleError('manifest-invalid', 'metadata.name is missing.');
  let changed = false;
  for (let reads = 1; ; reads++) {
    const before = target.path === undefined ? undefined : await api.get(target.path);
    if (before === undefined && context.params.state === 'patched') {
      const [kind, name] = [target.resource.kind, textAt(target.definition, 'metadata', 'name')];
      context.warn(
        `resource 'kind=${kind},name=${name}' was not found but will not be created as 'state' parameter has been set to 'patched'`,
      );
      return { method: undefined, changed };
    }
    const { method, calls, manager } = await plan(context, target, before);
    const dropped = manager === undefined ? [] : droppedStringData(before, target.definition, manager);
    const mayRead = reads < MAX_READS;
    const preview = before || context.checkMode ? await sendFirstAccepted(api, calls, 'All') : undefined;
    if (preview && (context.checkMode || !refusesDryRun(preview))) {
      if (mayRead && isStale(preview, before)) continue;
      const after = dropped.reduce((secret, key) => withoutField(secret, ['data', key]), bodyOf(preview));
      if (before && isSame(before, after, target.definition)) {
        // Who owns a field decides what later applies remove, so that is stored although no value changes.
        if (manager !== undefined && !context.checkMode && !ownsTheSame(before, after, manager))
          bodyOf(await sendFirstAccepted(api, calls));
        return { method, changed, before, after: before };
      }
      if (context.checkMode) return { method, changed: true, before, after };
    }
    // First, since the apply erases the record of which keys it gave before.
    await removeKeys(api, target, dropped);
    const reply = await sendFirstAccepted(api, calls);
    changed ||= reply.repeated;
    if (mayRead && isRace(reply)) continue;
    const after = bodyOf(reply);
    return {
      method,
      changed: changed || before === undefined || !isSame(before, after, target.definition),
      before,
      after,
    };
  }
}

/** Goes on to the next alternative if the server cannot merge this one. If all fail, the first that it understood says why. */
async function sendFirstAccepted(api: ApiClient, [call, ...others]: readonly Call[], dryRun?: 'All'): Promise<Reply> {
  if (call === undefined) throw new Error('A plan has at least one call.');
  const reply = await api.send({ ...call, query: { ...call.query, dryRun } });
  if (others.length === 0 || !cannotMerge(reply)) return reply;
  const next = await sendFirstAccepted(api, others, dryRun);
  return cannotMerge(next) && reply.status !== 415 ? reply : next;
}

/** A custom resource takes no strategic merge, and merging lists can give an invalid object, such as two unnamed ports. */
function cannotMerge({ status, body }: Reply): boolean {
  return status === 415 || status === 422 || (status === 500 && /merge key/.test(textAt(body, 'message') ?? ''));
}

async function removeKeys(api: ApiClient, { path }: Target, keys: readonly string[]): Promise<void> {
  if (path === undefined || keys.length === 0) return;
  const body = withRemovals(new Dict(), keys);
  bodyOf(await api.send({ method: 'PATCH', path, type: 'application/merge-patch+json', body }));
}

/** The object was created or written since it was read, perhaps by our own request. A conflict of managers has causes. */
function isRace({ status, body }: Reply): boolean {
  return status === 409 && valueAt(body, 'details', 'causes') === undefined;
}

function isStale(preview: Reply, before: Dict | undefined): boolean {
  if (preview.status >= 300) return isRace(preview);
  return before !== undefined && textAt(preview.body, ...VERSION) !== textAt(before, ...VERSION);
}

/** An admission webhook with side effects. */
export function refusesDryRun({ status, body }: Reply): boolean {
  return status === 400 && /does not support dry run/.test(textAt(body, 'message') ?? '');
}
