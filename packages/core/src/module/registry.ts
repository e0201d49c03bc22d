import type { Module } from './define.js';

/** The modules of a run, under every name that a playbook may call them by. */
export class ModuleRegistry {
  readonly #byName = new Map<string, Module>();

  /** A later module replaces an earlier one of the same name. */
  constructor(readonly modules: readonly Module[]) {
    for (const module of modules) this.add(module);
  }

  /** A module without a collection prefix is the project's own, and does not replace `ansible.builtin.NAME`. */
  add(module: Module): void {
    for (const name of [module.name, ...(module.aliases ?? [])]) {
      // Ansible redirects the short name of a module that has moved to a collection, also under these two prefixes.
      const short = name.slice(name.lastIndexOf('.') + 1);
      const builtin = short === name ? [] : [`ansible.builtin.${short}`];
      for (const spelling of [name, short, ...builtin, `ansible.legacy.${short}`]) this.#byName.set(spelling, module);
    }
  }

  find(name: string): Module | undefined {
    return this.#byName.get(name);
  }

  names(): Iterable<string> {
    return this.#byName.keys();
  }
}
