import type { NotInstalled, TsibleError } from '../../errors/index.js';
import { type Fault, faultOf } from '../../events/index.js';
import { compareText } from '../../values/index.js';

/** An error fails the run when it is reached. A warning may fail it, or is syntax that current Ansible refuses. */
export type Severity = 'error' | 'warning';

export interface Finding extends Fault {
  readonly severity: Severity;
  /** The hosts to which the finding applies. Empty if it does not depend on the host. */
  readonly hosts: readonly string[];
}

/** Collects each finding once, however many plays, includes and hosts lead to it. */
export class Findings {
  readonly #found = new Map<string, Fault & { severity: Severity; readonly hosts: Set<string> }>();
  readonly #notInstalled = { collection: new Set<string>(), role: new Set<string>() };

  add(severity: Severity, error: TsibleError | Fault, hosts: readonly string[] = []): void {
    if (error instanceof Error && error.notInstalled)
      this.#notInstalled[error.notInstalled.kind].add(error.notInstalled.name);
    const place = error instanceof Error ? error.position?.locate() : error.location;
    const key = [place?.file, place?.line, error.message].join('\n');
    const known = this.#found.get(key) ?? {
      ...(error instanceof Error ? faultOf(error) : error),
      severity,
      hosts: new Set<string>(),
    };
    this.#found.set(key, known);
    if (severity === 'error' && known.severity === 'warning') known.hosts.clear();
    if (severity === 'error') known.severity = severity;
    if (severity === known.severity) for (const host of hosts) known.hosts.add(host);
  }

  notInstalled(kind: NotInstalled['kind']): string[] {
    return [...this.#notInstalled[kind]].sort();
  }

  /** Errors first, then by file and line. */
  sorted(): Finding[] {
    return Array.from(this.#found.values(), (found) => ({ ...found, hosts: [...found.hosts] })).sort(
      (a, b) =>
        compareText(a.severity, b.severity) ||
        compareText(a.location?.file ?? '', b.location?.file ?? '') ||
        (a.location?.line ?? 0) - (b.location?.line ?? 0),
    );
  }
}
