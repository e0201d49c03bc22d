import type { Settings } from './settings.js';

export interface IdRequest {
  readonly kind: 'UID' | 'GID';
  readonly isSystem: boolean;
  readonly taken: readonly number[];
  /** A user's own group gets the user's number if it can. */
  readonly preferred?: number | undefined;
}

/**
 * The id that useradd or groupadd would choose, or undefined if the range is full. Ordinary ids go up from the highest
 * in use, and system ids down from the lowest. Gaps are filled only at the end of the range.
 */
export function chooseId(settings: Settings, { kind, isSystem, taken, preferred }: IdRequest): number | undefined {
  const firstOrdinary = settings.number(`${kind}_MIN`, 1000);
  const min = isSystem ? settings.number(`SYS_${kind}_MIN`, 101) : firstOrdinary;
  const max = isSystem ? settings.number(`SYS_${kind}_MAX`, firstOrdinary - 1) : settings.number(`${kind}_MAX`, 60_000);
  if (max < min) return undefined;
  const isInRange = (id: number): boolean => id >= min && id <= max;
  const leastPreferred = isSystem ? Math.min(min, 1) : min;
  if (preferred !== undefined && preferred >= leastPreferred && preferred <= max && !taken.includes(preferred))
    return preferred;
  const used = new Set(taken.filter(isInRange));
  const [start, step] = isSystem ? [max, -1] : [min, 1];
  const beyondAll = [...used].reduce((next, id) => ((id - next) * step >= 0 ? id + step : next), start);
  if (isInRange(beyondAll)) return beyondAll;
  for (let id = start; isInRange(id); id += step) if (!used.has(id)) return id;
  return undefined;
}
