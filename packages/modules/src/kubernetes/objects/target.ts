import { randomInt } from 'node:crypto';
import { type Dict, ModuleError } from '@tsible/core/module';
import { pathOf, type Resource } from '../api/discovery.js';
import { textAt, withField, withoutField } from '../fields.js';

/** A manifest, and its place on the server. */
export interface Target {
  readonly resource: Resource;
  readonly definition: Dict;
  readonly collection: string;
  /** Absent for a request that is answered and not stored, such as an access review. */
  readonly path: string | undefined;
}

/** What a step did to one object, or would do. */
export interface Change {
  readonly method: 'create' | 'update' | 'replace' | 'apply' | 'delete' | undefined;
  readonly changed: boolean;
  readonly before?: Dict | undefined;
  readonly after?: Dict | undefined;
  /** The server's reply, where that is not `after`. */
  readonly reply?: Dict;
}

export function targetOf(resource: Resource, given: Dict): Target {
  const namespace = textAt(given, 'metadata', 'namespace');
  if (resource.namespaced && namespace === undefined) throw namespaceRequired(resource);
  const typed = withField(withField(given, ['kind'], resource.kind), ['apiVersion'], resource.apiVersion);
  const name = textAt(given, 'metadata', 'name');
  return {
    resource,
    definition: resource.namespaced ? typed : withoutField(typed, ['metadata', 'namespace']),
    collection: pathOf(resource, namespace),
    path: name && pathOf(resource, namespace, name),
  };
}

export function namespaceRequired({ apiVersion, kind }: Resource): ModuleError {
  return new ModuleError('namespace-missing', `Namespace is required for ${apiVersion}.${kind}`);
}

/** The name is chosen here, since a request that leaves it to the server makes a second object when it is repeated. */
export function withGeneratedName(definition: Dict): Dict {
  const prefix = textAt(definition, 'metadata', 'generateName');
  if (prefix === undefined || textAt(definition, 'metadata', 'name') !== undefined) return definition;
  const letters = 'bcdfghjklmnpqrstvwxz2456789';
  const suffix = Array.from({ length: 5 }, () => letters[randomInt(letters.length)]).join('');
  // With the prefix beside the name, an old server would answer the repeat with a 500.
  return withField(
    withoutField(definition, ['metadata', 'generateName']),
    ['metadata', 'name'],
    prefix.slice(0, 58) + suffix,
  );
}

/** Such as `Role kube-public/reader`. */
export function labelOf(object: Dict): string {
  const place = ['namespace', 'name'].flatMap((field) => textAt(object, 'metadata', field) ?? []);
  return `${textAt(object, 'kind')} ${place.join('/')}`.trim();
}
