import type { InventoryHost, Project } from '@tsible/core';
import { didYouMean, UsageError } from '@tsible/core/module';
import { check, shape } from '../boundary/shapes.js';

export function hostNamed(project: Project, name: string): InventoryHost {
  check(name, shape.required(shape.text), 'host');
  const [host, other] = project.selection.hosts([name]);
  if (host !== undefined && other === undefined) return host;
  throw new UsageError('host-unknown', `'${name}' is not a single host of the inventory.`, {
    hint: didYouMean(name, project.inventory.hosts.keys()),
  });
}
