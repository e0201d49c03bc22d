import { Dict, dictFromPlain, param } from '@tsible/core/module';
import { type ApiClient, bodyOf } from '../api/client.js';
import { textAt, valueAt } from '../fields.js';
import { type K8sContext, suboptions } from '../params.js';
import { matchesLabels } from './selectors.js';
import type { Change, Target } from './target.js';

const deleteParams = {
  gracePeriodSeconds: param.int(),
  propagationPolicy: param.choice(['Foreground', 'Background', 'Orphan']),
  preconditions: param.dict(),
};

export async function remove(context: K8sContext, api: ApiClient, { path }: Target): Promise<Change> {
  const { delete_options: given = new Dict(), label_selectors: selectors } = context.params;
  const options = await suboptions(context, 'delete_options', deleteParams, given);
  if (path === undefined) context.warn("Nothing is deleted without 'name', 'label_selectors' or 'delete_all'.");
  const before = path === undefined ? undefined : await api.get(path);
  if (path === undefined || before === undefined || !matchesLabels(before, selectors))
    return { method: 'delete', changed: false };
  const isLeaving = valueAt(before, 'metadata', 'deletionTimestamp') !== undefined;
  if (isLeaving && given.size === 0) return { method: 'delete', changed: false, before, reply: before };
  const body = dictFromPlain({
    ...options,
    // A repeated request must not delete a successor of the same name.
    preconditions: options.preconditions ?? { uid: textAt(before, 'metadata', 'uid') },
    dryRun: context.checkMode ? ['All'] : undefined,
  });
  const reply = await api.send({ method: 'DELETE', path, body });
  const isGone = reply.status === 404 || (reply.status === 409 && reply.repeated && !options.preconditions);
  return { method: 'delete', changed: !isGone || reply.repeated, before, reply: isGone ? new Dict() : bodyOf(reply) };
}
