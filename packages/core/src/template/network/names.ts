import type { Named } from '../define.js';

/** These filters have moved twice, and content names them in all three places. */
export function networkFilter(name: string): Named {
  return { name: `ansible.utils.${name}`, aliases: [`ansible.netcommon.${name}`, `ansible.builtin.${name}`] };
}
