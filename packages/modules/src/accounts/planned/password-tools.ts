import { type Call, daysOption, localUser } from './call.js';
import type { Shadow } from './entries.js';

export const NO_AGEING = { min: -1, max: -1, warn: -1, inactive: -1, expires: -1 };

/** With `-e`, for the one line `NAME:HASH`. */
export function chpasswd(call: Call): void {
  const [name = '', hash = ''] = call.stdin.replace(/\n$/, '').split(':');
  updateShadow({ ...call, name }, (shadow) => ({ ...shadow, hash }));
}

export function chage(call: Call): void {
  updateShadow(call, (shadow) => ({
    ...shadow,
    min: daysOption(call, 'm') ?? shadow.min,
    max: daysOption(call, 'M') ?? shadow.max,
    warn: daysOption(call, 'W') ?? shadow.warn,
  }));
}

function updateShadow(call: Call, update: (shadow: Shadow) => Shadow): void {
  const user = localUser(call);
  call.tables.setUser(call.name, { ...user, shadow: update(user.shadow ?? { hash: '!', ...NO_AGEING }) });
}
