import { setTimeout as delay } from 'node:timers/promises';
import { ModuleError } from '@tsible/core/module';
import { waitingForLock } from '../lock.js';
import { requireRoot } from '../planned.js';
import { recordRefresh, willBeRefreshed } from './lists.js';
import type { AptContext, AptParams } from './params.js';
import { APT_ENV } from './policy.js';
import { readStatus, type Status } from './status.js';

/** apt's own timeout covers only dpkg's lock, and not that of the lists. */
const LOCKED = /^E: Could not get lock/m;

export type CacheKeys = { readonly cache_updated: boolean; readonly cache_update_time: number };

/** Updates the package lists, if the task asks for it and they are older than `cache_valid_time`. */
export async function refreshCache(context: AptContext, { cacheTime, now }: Status): Promise<CacheKeys> {
  const { update_cache, cache_valid_time } = context.params;
  const isOld = cacheTime + cache_valid_time < now && !willBeRefreshed(context.host);
  const due = cache_valid_time > 0 ? isOld : update_cache === true;
  if (!due || context.checkMode) return { cache_updated: due, cache_update_time: Math.floor(cacheTime) };
  const { plan } = context.host;
  if (plan !== undefined) {
    await requireRoot(context.host);
    recordRefresh(plan);
    plan.noteUnknownResult('A plan does not refresh the package lists.', ['cache_updated', 'cache_update_time']);
    return { cache_updated: true, cache_update_time: Math.floor(cacheTime) };
  }
  await updateLists(context);
  const after = await readStatus(context.host, []);
  return { cache_updated: after.cacheTime !== cacheTime, cache_update_time: Math.floor(after.cacheTime) };
}

type UpdateContext = Pick<AptContext, 'host' | 'report' | 'signal'> & {
  readonly params: Pick<AptParams, 'lock_timeout' | 'update_cache_retries' | 'update_cache_retry_max_delay'>;
};

export async function updateLists({ host, params, report, signal }: UpdateContext): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    const { rc, stdout, stderr, notStarted } = await waitingForLock(
      () => host.run(['apt-get', 'update'], { env: APT_ENV, live: true }),
      { locked: LOCKED, seconds: params.lock_timeout, signal },
    );
    if (notStarted !== undefined) throw new ModuleError('apt-missing', 'apt-get is not installed on this host.');
    // apt-get exits with 0 when a source cannot be reached.
    if (rc === 0 && !/^W: Failed to fetch/m.test(stderr)) return;
    const reason = stderr.trim();
    if (attempt >= params.update_cache_retries || LOCKED.test(reason) || /Permission denied|Malformed/.test(reason)) {
      throw new ModuleError('apt-update-failed', `Failed to update apt cache: ${reason}`, {
        result: { rc, stdout, stderr },
      });
    }
    const delayMs = 1000 * Math.min(2 ** (attempt - 1), params.update_cache_retry_max_delay);
    report({ kind: 'retry', attempt, reason, delayMs });
    await delay(delayMs, undefined, { signal });
  }
}
