import { join } from 'node:path';
import { isFile, positionOf } from '../../files/index.js';
import { Dict, type Raw, writtenText } from '../../values/index.js';
import type { Loading } from '../load/environment.js';
import { mappingAt } from '../load/fields.js';
import type { Context, Role, Task } from '../model.js';

/** A task that the engine adds by itself. It runs whatever the tags. */
export function implicitTask(task: Pick<Task, 'name' | 'action' | 'args' | 'context' | 'position'>): Task {
  return {
    ...task,
    kind: 'task',
    written: new Dict(),
    loop: undefined,
    register: undefined,
    listen: [],
    changedWhen: [],
    failedWhen: [],
    until: [],
  };
}

/** The task that checks a role's variables before its entry point, if the role has a spec for that one. */
export function roleValidation(
  role: Role,
  entryPoint: string,
  meta: Dict<Raw>,
  context: Context,
  { env }: Loading,
): Task[] {
  const file = ['yml', 'yaml'].map((extension) => join(role.path, `meta/argument_specs.${extension}`)).find(isFile);
  const spec = mappingAt(
    mappingAt(file === undefined ? meta : env.loader.loadVariables(file), 'argument_specs'),
    entryPoint,
  );
  if (spec.size === 0) return [];
  const summary = spec.has('short_description') ? ` - ${writtenText(spec.get('short_description') ?? '')}` : '';
  const where = { type: 'role', name: role.shortName, argument_spec_name: entryPoint, path: role.path };
  return [validation(`Validating arguments against arg spec '${entryPoint}'${summary}`, spec, where, context)];
}

export function validation(
  name: string,
  spec: Dict<Raw>,
  where: Readonly<Record<string, string>>,
  context: Context,
): Task {
  const args = Dict.from<Raw>({
    argument_spec: mappingAt(spec, 'options'),
    validate_args_context: Dict.from<Raw>(where),
  });
  return implicitTask({
    name,
    action: 'ansible.builtin.validate_argument_spec',
    args: [args],
    context: { ...context, tags: [...new Set([...context.tags, 'always'])] },
    position: positionOf(spec),
  });
}
