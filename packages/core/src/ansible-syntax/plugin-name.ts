/** `ansible.builtin.x` and `ansible.legacy.x` are both `x`. */
export function withoutBuiltin(name: string): string {
  return name.replace(/^ansible\.(?:builtin|legacy)\./, '');
}
