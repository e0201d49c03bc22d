import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { reasonOf } from '../errors/index.js';
import type { EventListener } from '../events/index.js';
import { formatJson, visibleResult } from './text/result.js';

/** Ansible's `tree` callback: each host's last result, in a file of its name. A skipped task writes none. */
export function treeReporter(folder: string, warn: (message: string) => void): EventListener {
  return (event) => {
    if (event.type !== 'task-result' || event.status === 'skipped') return;
    try {
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, event.host.replaceAll('/', '%2F')), formatJson(visibleResult(event, 0), undefined));
    } catch (error) {
      warn(`Could not write the result of ${event.host} to '${folder}': ${reasonOf(error)}.`);
    }
  };
}
